import math
import os
from concurrent.futures import ThreadPoolExecutor

input()
numbers = list(map(int, input().split()))
with ThreadPoolExecutor(max_workers=os.cpu_count()) as pool:
    print([len(str(value)) for value in pool.map(math.factorial, numbers)])
print(os.cpu_count() >= len(os.sched_getaffinity(0)) >= 1)
