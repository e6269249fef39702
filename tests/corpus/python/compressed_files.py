import bz2
import gzip
import lzma
import sys
import zipfile

data = sys.stdin.buffer.read()
for module in gzip, bz2, lzma:
    print(module.__name__, module.decompress(module.compress(data)) == data)
with zipfile.ZipFile("data.zip", "w", zipfile.ZIP_DEFLATED) as archive:
    archive.writestr("inner/data.txt", data)
with zipfile.ZipFile("data.zip") as archive:
    archive.extractall("unpacked")
with open("unpacked/inner/data.txt") as file:
    print(file.readlines()[-1].strip())
