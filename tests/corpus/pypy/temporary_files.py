#!/usr/bin/env pypy3
import json
import sys
import tempfile
from pathlib import Path

with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "words.json")
    path.write_text(json.dumps(sys.stdin.read().split()))
    print(json.loads(path.read_text())[-3:], path.stat().st_size)
print(path.exists())
