import sys

cells = "".join(sys.stdin.read().split())
print(len(cells) - cells.count("M"))
