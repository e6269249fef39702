import sys

import numpy as np

numbers = np.loadtxt(sys.stdin, dtype=int, skiprows=1, max_rows=1)
np.save("numbers.npy", numbers)
mapped = np.load("numbers.npy", mmap_mode="r")
np.savetxt(sys.stdout, [np.cumsum(mapped)], fmt="%d")
print(np.unique(numbers % 5), np.median(numbers))
