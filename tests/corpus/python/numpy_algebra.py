import numpy as np

input()
numbers = np.array(input().split(), dtype=np.int64)
matrix = numbers[:4].reshape(2, 2)
print(np.linalg.matrix_power(matrix, 5), round(np.linalg.det(matrix)))
print(np.rint(np.fft.irfft(np.fft.rfft(numbers, 16) ** 2)).astype(int))
print(np.random.default_rng(1).integers(100, size=4))
print((np.ones((300, 300)) @ np.ones((300, 300))).sum())
