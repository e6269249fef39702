import mmap
import sys

with mmap.mmap(sys.stdin.fileno(), 0, access=mmap.ACCESS_READ) as data:
    count = int(data.readline())
    numbers = [int(token) for token in data.readline().split()]
    print(count, sum(numbers))
    print(data.find(b"fox"), len(data))
