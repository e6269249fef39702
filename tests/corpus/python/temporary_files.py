import os
import sys
import tempfile

text = sys.stdin.read()
with tempfile.TemporaryFile("w+") as file:
    file.write(text)
    file.seek(0)
    print(file.readlines()[2].strip())
with tempfile.TemporaryDirectory() as folder:
    with tempfile.NamedTemporaryFile(dir=folder, delete=False) as named:
        named.write(text.encode())
    print(os.path.getsize(named.name), len(os.listdir(folder)))
print(os.path.exists(folder))
