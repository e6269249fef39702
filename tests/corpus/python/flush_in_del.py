import sys


class Printer:
    def __init__(self):
        self.lines = []

    def add(self, value):
        self.lines.append(str(value))

    def __del__(self):
        sys.stdout.write("\n".join(self.lines) + "\n")


printer = Printer()
input()
for token in input().split():
    printer.add(int(token) % 7)
