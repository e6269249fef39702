import os
import sys
from io import BytesIO, IOBase


class FastWriter(IOBase):
    def __init__(self, descriptor):
        self.descriptor = descriptor
        self.pending = BytesIO()

    def write(self, text):
        return self.pending.write(text.encode())

    def flush(self):
        os.write(self.descriptor, self.pending.getvalue())
        self.pending = BytesIO()


sys.stdout = FastWriter(sys.stdout.fileno())
tokens = sys.stdin.buffer.read().split()
count = int(tokens[0])
print(*sorted(map(int, tokens[1 : count + 1]), reverse=True))
