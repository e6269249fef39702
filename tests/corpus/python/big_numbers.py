import statistics
from decimal import Decimal, getcontext
from fractions import Fraction

count = int(input())
numbers = list(map(int, input().split()))
getcontext().prec = 50
print(Decimal(count).sqrt())
print(sum(Fraction(1, number) for number in numbers))
print(numbers[0] ** 100, pow(count, -1, 10**9 + 7))
print(statistics.median(numbers), round(statistics.stdev(numbers), 6))
