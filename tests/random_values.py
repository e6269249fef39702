"""Random types, and random plain values of them."""

import math

from judge.model.types.codec import plain_answer, sort_key
from judge.model.types.tree import parse_type

TEXTS = [
    "",
    "a",
    "two words",
    "none",
    "[]",
    'say "hi"',
    "back\\slash\\u0041",
    "line\nbreak\t\x01",
    "é✓𝄞",
    "],[",
    "null",
]
FLOATS = [0.0, 1.0, -2.5, 0.1, 1e300, 5e-324, 123456789.12345679, math.inf, -math.inf]
INTEGERS = [0, 1, -1, 7, 2**31, -(2**53) + 1]


def random_type(random, depth=3, is_key=False):
    """As a spec writes it."""
    shapes = ["list", "tuple", "set", "optional"] + ([] if is_key else ["dict", "ListNode", "TreeNode[str]"])
    shape = random.choice(shapes) if depth and random.random() < 0.8 else random.choice(["int", "float", "str", "bool"])

    def part(is_key=is_key):
        return random_type(random, depth - 1, is_key)

    return {
        "list": lambda: f"list[{part()}]",
        "tuple": lambda: f"tuple[{', '.join(part() for _ in range(random.randint(1, 3)))}]",
        "set": lambda: f"set[{part(is_key=True)}]",
        "dict": lambda: f"dict[{part(is_key=True)}, {part()}]",
        "optional": lambda: f"{part()} | None",
    }.get(shape, lambda: shape)()


def random_value(random, written):
    value_type = parse_type(written)
    return plain_answer(value_type, _value(random, value_type))


def _value(random, value_type):
    def some(part):
        return [_value(random, part) for _ in range(random.randint(0, 3))]

    def distinct(part):
        return list({sort_key(plain): plain for plain in (plain_answer(part, item) for item in some(part))}.values())

    match value_type.name:
        case "optional":
            return random.choice([None, _value(random, value_type.item)])
        case "list":
            return some(value_type.item)
        case "set":
            return distinct(value_type.item)
        case "tuple":
            return [_value(random, part) for part in value_type.parts]
        case "dict":
            return [[key, _value(random, value_type.parts[1])] for key in distinct(value_type.parts[0])]
        case "ListNode":
            return [random.randint(-9, 9) for _ in range(random.randint(0, 4))]
        case "TreeNode":
            return _level_order(random, value_type.item)
    return random.choice({"int": INTEGERS, "float": FLOATS, "str": TEXTS, "bool": [True, False]}[value_type.name])


def _level_order(random, item_type):
    values = []
    places = 1
    while len(values) < min(places, 12):
        values.append(_value(random, item_type) if random.random() < 0.65 else None)
        places += 0 if values[-1] is None else 2
    return values
