import fcntl

input()
with open("total.txt", "w+") as file:
    fcntl.flock(file, fcntl.LOCK_EX)
    file.write(str(sum(map(int, input().split()))))
    file.flush()
    fcntl.flock(file, fcntl.LOCK_UN)
    file.seek(0)
    print(file.read())
