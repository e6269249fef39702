import csv
import json
import struct
import sys
from xml.etree import ElementTree

lines = sys.stdin.read().splitlines()
numbers = json.loads("[" + lines[1].replace(" ", ",") + "]")
csv.writer(sys.stdout, lineterminator="\n").writerows([numbers, lines[3].split()])
print(json.dumps({"text": lines[3]}))
print(struct.pack(">8H", *numbers).hex())
print(ElementTree.fromstring(f"<line size='2'>{lines[3]}</line>").text)
