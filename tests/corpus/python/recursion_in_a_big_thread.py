import sys
import threading
from functools import cache


@cache
def triangle(number):
    return number + triangle(number - 1) if number else 0


def main():
    print(triangle(int(input()) * 10_000))


sys.setrecursionlimit(1 << 20)
threading.stack_size(1 << 28)
threading.Thread(target=main).start()
