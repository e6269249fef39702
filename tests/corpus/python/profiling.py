import cProfile
import io
import pstats
import timeit
import tracemalloc


def fibonacci(number):
    return number if number < 2 else fibonacci(number - 1) + fibonacci(number - 2)


count = int(input())
cProfile.run("print(fibonacci(count))", "profile.out")
print(pstats.Stats("profile.out", stream=io.StringIO()).total_calls > 60)
print(timeit.timeit("fibonacci(5)", "from __main__ import fibonacci", number=10) > 0)
tracemalloc.start()
block = [0] * 100_000
print(tracemalloc.get_traced_memory()[1] >= len(block))
