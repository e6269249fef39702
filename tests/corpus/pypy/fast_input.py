#!/usr/bin/env pypy3
import io
import os
import sys

input = io.BytesIO(os.read(0, os.fstat(0).st_size)).readline
count = int(input())
numbers = sorted(map(int, input().split()))
sys.stdout.write(f"{numbers[count // 2]} {sys.implementation.name}\n")
