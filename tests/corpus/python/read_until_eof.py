import sys

lengths = []
while True:
    try:
        lengths.append(len(input("> ")))
    except EOFError:
        break
print(lengths, sys.stdin.isatty(), sys.stdout.encoding)
print("finished", file=sys.stderr)
sys.stdout.close()
