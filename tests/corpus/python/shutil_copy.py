import os
import shutil
import sys

with open("notes.txt", "w") as notes:
    shutil.copyfileobj(sys.stdin, notes)
os.mkdir("backup")
shutil.copy("notes.txt", "backup")
shutil.copytree("backup", "archive")
shutil.rmtree("backup")
print(sorted(os.listdir()), os.path.getsize("archive/notes.txt"))
