#!/usr/bin/env pypy3
import sqlite3
import sys

database = sqlite3.connect("words.db")
with database:
    database.execute("CREATE TABLE words (word TEXT)")
    database.executemany("INSERT INTO words VALUES (?)", [(word,) for word in sys.stdin.read().split()])
print(database.execute("SELECT COUNT(DISTINCT word), MAX(word) FROM words").fetchone())
database.close()
