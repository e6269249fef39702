import sqlite3
import sys

words = sys.stdin.read().split()
database = sqlite3.connect(":memory:")
database.execute("CREATE TABLE words (word TEXT)")
database.executemany("INSERT INTO words VALUES (?)", [(word,) for word in words])
for row in database.execute("SELECT LENGTH(word), COUNT(*) FROM words GROUP BY 1 ORDER BY 1"):
    print(*row)
