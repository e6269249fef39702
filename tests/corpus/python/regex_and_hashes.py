import base64
import hashlib
import hmac
import re
import sys

text = sys.stdin.read()
print(re.findall(r"\b\w*[^\x00-\x7f]\w*\b", text))
for name in "md5", "sha256", "sha3_256", "blake2s":
    print(name, hashlib.new(name, text.encode()).hexdigest())
print(base64.b64encode(hmac.digest(b"key", text.encode(), "sha1")))
print(hashlib.pbkdf2_hmac("sha256", text.encode(), b"salt", 10).hex())
