#!/usr/bin/env pypy3
import math
from decimal import Decimal, getcontext
from fractions import Fraction

count = int(input())
getcontext().prec = 40
print(Decimal(1) / Decimal(count - 1))
print(math.factorial(count * 5), Fraction(count, 12) ** 10)
