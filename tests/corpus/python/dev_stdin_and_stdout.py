with open("/dev/stdin", encoding="utf-8") as source:
    lines = source.read().splitlines()

numbers = sorted(map(int, lines[1].split()))

with open("/dev/stdout", "w", encoding="utf-8") as target:
    print(*numbers, file=target)
    print(lines[3].upper(), file=target)
