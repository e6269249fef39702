import copy
import pickle


class Bag:
    def __init__(self, items):
        self.items = items


input()
with open("bag.pickle", "wb") as file:
    pickle.dump(Bag(input().split()), file)
with open("bag.pickle", "rb") as file:
    bag = copy.deepcopy(pickle.load(file))
print(type(bag), bag.items)
