class Console:
    reader = open(0)
    writer = open(1, "w")

    @classmethod
    def numbers(cls):
        return [int(token) for token in cls.reader.readline().split()]

    @classmethod
    def show(cls, value):
        cls.writer.write(f"{value}\n")


Console.show(Console.numbers()[0])
Console.show(sum(Console.numbers()))
