import sys

words = set(sys.stdin.read().splitlines()[2].split())
remaining = list(words)

print(remaining)
print(hash(frozenset(words)) % 1000)
print(words.pop())
