#!/usr/bin/env pypy3
import sys
import threading


def depth(number):
    return 1 + depth(number - 1) if number else 0


def main():
    print(depth(int(input()) * 5000))


sys.setrecursionlimit(200_000)
threading.stack_size(1 << 28)
threading.Thread(target=main).start()
