import io
import os

size = os.fstat(0).st_size
read_line = io.BytesIO(os.read(0, size)).readline
count = int(read_line())
numbers = list(map(int, read_line().split()))
os.write(1, b"%d %d\n" % (count, max(numbers)))
os.write(1, read_line().title())
