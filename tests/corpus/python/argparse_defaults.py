import argparse
import sys

parser = argparse.ArgumentParser(description="Show the largest numbers.")
parser.add_argument("source", nargs="?", type=argparse.FileType(), default=sys.stdin)
parser.add_argument("--top", type=int, default=3)
options = parser.parse_args()
numbers = sorted(map(int, options.source.readlines()[1].split()))
print(numbers[-options.top :])
print(parser.format_usage())
