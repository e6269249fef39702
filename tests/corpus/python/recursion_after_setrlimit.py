import resource
import sys

soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
resource.setrlimit(resource.RLIMIT_STACK, (hard, hard))
sys.setrecursionlimit(10**6)


def depth(number):
    return 1 + depth(number - 1) if number else 0


print(depth(int(input()) * 12_000))
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > 0)
