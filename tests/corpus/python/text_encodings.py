import codecs
import sys
import unicodedata

text = sys.stdin.read().splitlines()[3]
for encoding in "utf-16", "cp1252", "gb18030", "punycode", "utf-8-sig":
    print(encoding, text.encode(encoding).hex()[:32])
print(unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode())
print(unicodedata.name(text[3]), "\N{GREEK SMALL LETTER PI}", text.casefold())
print(codecs.encode(text, "rot13"))
