import os
import sys
from pathlib import Path

here = Path(__file__).resolve()
print(here.name, len(here.read_text().splitlines()))
print(os.path.basename(sys.argv[0]), sys.argv[1:])
print(__name__, __package__, __spec__, __doc__, __debug__)
print((here.parent / "local_input.txt").exists())
print(Path(sys.path[0]).resolve() == here.parent)
