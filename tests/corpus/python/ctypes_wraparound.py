import ctypes
from array import array

input()
numbers = array("i", map(int, input().split()))
checksum = 0
for number in numbers:
    checksum = ctypes.c_int32(checksum * 1_000_003 + number).value
print(checksum, ctypes.CDLL("libc.so.6").abs(-numbers[0]))
