import atexit
import io
import sys

buffer = io.StringIO()
sys.stdout = buffer


@atexit.register
def write_everything():
    sys.__stdout__.write(buffer.getvalue())


input()
for token in input().split():
    print(bin(int(token)))
