import sys
from pathlib import Path

Path("inbox").mkdir()
Path("done/today").mkdir(parents=True)
for number, line in enumerate(sys.stdin):
    Path(f"inbox/{number}.txt").write_text(line)
for path in sorted(Path("inbox").glob("[02].txt")):
    path.rename(Path("done/today") / path.name)
for path in sorted(Path().rglob("*.txt")):
    print(path, path.stat().st_size)
