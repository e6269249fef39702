import sqlite3

input()
numbers = [(int(token),) for token in input().split()]
database = sqlite3.connect("scores.db")
with database:
    database.execute("CREATE TABLE scores (value INTEGER)")
    database.executemany("INSERT INTO scores VALUES (?)", numbers)
print(database.execute("SELECT value % 2, SUM(value) FROM scores GROUP BY 1").fetchall())
database.close()
