class Player:
    def __init__(self, highest: int) -> None:
        self.low = 1
        self.high = highest
        self.last = 0

    def guess(self, hint: str) -> int:
        if hint == "higher":
            self.low = self.last + 1
        elif hint == "lower":
            self.high = self.last - 1
        self.last = (self.low + self.high) // 2
        return self.last
