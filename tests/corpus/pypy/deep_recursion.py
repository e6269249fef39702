#!/usr/bin/env pypy3
import sys

sys.setrecursionlimit(10**6)
size = int(input()) * 5000
children = [[node + 1] for node in range(size)] + [[]]


def height(node):
    best = 0
    for child in children[node]:
        best = max(best, 1 + height(child))
    return best


print(height(0))
