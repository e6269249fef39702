import locale
import sys

print(locale.setlocale(locale.LC_ALL, ""))
lines = sys.stdin.read().splitlines()
print(locale.getpreferredencoding())
print(sorted(lines[3].split(), key=locale.strxfrm))
print(locale.format_string("%.2f", int(lines[0]) * 1234.5, grouping=True))
