#!/usr/bin/env pypy3
import hashlib
import random
import re
import sys
import unicodedata

text = sys.stdin.read()
print(re.findall(r"[^\W\d]{6,}", text), unicodedata.name(text[-4]))
print(hashlib.sha256(text.encode()).hexdigest())
print(random.Random(5).randrange(1000), random.getrandbits(128) > 0)
