import io
import sys

sys.stdin.reconfigure(encoding="latin-1")
sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8", newline="\n")

last_line = sys.stdin.readlines()[-1].rstrip("\n")
print(len(last_line))
print(last_line.encode("latin-1").decode("utf-8"))
