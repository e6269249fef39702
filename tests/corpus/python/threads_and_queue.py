import queue
import threading

input()
tasks, squares = queue.Queue(), []


def work():
    while True:
        squares.append(tasks.get() ** 2)
        tasks.task_done()


for _ in range(3):
    threading.Thread(target=work, daemon=True).start()
for token in input().split():
    tasks.put(int(token))
tasks.join()
print(sorted(squares))
