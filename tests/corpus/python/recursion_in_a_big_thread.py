import sys
import threading

known = {0: 0}


def triangle(number):
    if number not in known:
        known[number] = number + triangle(number - 1)
    return known[number]


def main():
    print(triangle(int(input()) * 10_000))


sys.setrecursionlimit(1 << 20)
threading.stack_size(1 << 28)
threading.Thread(target=main).start()
