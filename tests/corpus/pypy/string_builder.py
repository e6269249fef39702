#!/usr/bin/env pypy3
import atexit
import os

from __pypy__.builders import StringBuilder

output = StringBuilder()
atexit.register(lambda: os.write(1, output.build().encode()))
for line in open(0, encoding="utf-8"):
    output.append(line.strip()[::-1] + "\n")
