class LRUCache:
    def __init__(self, capacity):
        self.capacity = capacity
        self.values = {}  # the least recently used key comes first

    def get(self, key):
        if key in self.values:
            self.put(key, self.values[key])
        return self.values.get(key, -1)

    def put(self, key, value):
        self.values.pop(key, None)
        self.values[key] = value
        if len(self.values) > self.capacity:
            del self.values[next(iter(self.values))]
