import fileinput
import textwrap

for line in fileinput.input():
    summary = textwrap.shorten(line, width=24, placeholder="...")
    print(fileinput.filename(), fileinput.lineno(), summary)

print(fileinput.lineno(), "lines")
