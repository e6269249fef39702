def sum(numbers):
    return __builtins__.sum(numbers) % 100


input()
numbers = list(map(int, input().split()))
print(sum(numbers))
print(eval("max(numbers) - min(numbers)"))
