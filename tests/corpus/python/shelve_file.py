import shelve
import sys

words = sys.stdin.read().splitlines()[2].split()
with shelve.open("counts") as counts:
    for word in words:
        counts[word] = counts.get(word, 0) + 1
with shelve.open("counts") as counts:
    print(sorted(counts.items()))
