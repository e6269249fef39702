#!/usr/bin/env pypy3
import pypyjit

pypyjit.set_param("max_unroll_recursion=-1")
limit = int(input()) * 100_000
is_prime = bytearray([1]) * limit
for number in range(2, limit):
    if is_prime[number]:
        for multiple in range(number * number, limit, number):
            is_prime[multiple] = 0
print(sum(is_prime[2:]))
