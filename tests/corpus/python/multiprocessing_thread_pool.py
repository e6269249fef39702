from multiprocessing.pool import ThreadPool


def count_divisors(number):
    return sum(number % divisor == 0 for divisor in range(1, number + 1))


input()
with ThreadPool(4) as pool:
    print(pool.map(count_divisors, map(int, input().split())))
