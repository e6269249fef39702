from collections import *
from heapq import *
from itertools import *
from math import *
from sys import *

count = int(stdin.readline())
numbers = list(map(int, stdin.readline().split()))
words = Counter(stdin.readline().split())
print(list(accumulate(numbers)), nsmallest(3, numbers))
print(comb(count, 3), gcd(*numbers), words.most_common(1))
stdout.write(f"{maxsize.bit_length()}\n")
exit()
