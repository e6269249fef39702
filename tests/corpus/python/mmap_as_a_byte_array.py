import mmap

limit = int(input()) * 1000
composite = mmap.mmap(-1, limit)
primes = []
for number in range(2, limit):
    if not composite[number]:
        primes.append(number)
        for multiple in range(number * number, limit, number):
            composite[multiple] = 1
print(len(primes), primes[-1])
