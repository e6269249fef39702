from pathlib import Path

input()
input()
folder = Path("seen")
folder.mkdir()
for word in input().split():
    (folder / word).touch()
print(sorted(path.name for path in folder.iterdir()))
