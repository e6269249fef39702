import os
import random
import secrets
import uuid

generator = random.Random(int(input()))
print(generator.sample(range(100), 5))
print(len(os.urandom(16)), len(secrets.token_hex(8)), uuid.uuid4().version)
print(random.SystemRandom().getrandbits(128) > 0)
with open("/dev/urandom", "rb") as device:
    print(len(device.read(32)))
