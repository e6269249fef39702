"""The real nodes that a Python solution gets."""

import builtins
from collections.abc import Callable
from types import ModuleType
from typing import Any

from judge.model.types.tree import Type

LINKS = {"ListNode": ("next",), "TreeNode": ("left", "right")}


class ListNode:
    def __init__(self, val: Any = 0, next: Any = None) -> None:
        self.val = val
        self.next = next

    def __repr__(self) -> str:
        return f"ListNode({self.val!r}{', ...' if self.next else ''})"


class TreeNode:
    def __init__(self, val: Any = 0, left: Any = None, right: Any = None) -> None:
        self.val = val
        self.left = left
        self.right = right

    def __repr__(self) -> str:
        return f"TreeNode({self.val!r}{', ...' if self.left or self.right else ''})"


_SUPPLIED = {"ListNode": ListNode, "TreeNode": TreeNode}


def supply(names: list[str]) -> None:
    """Let a solution use these classes without defining them."""
    for name in names:
        setattr(builtins, name, _SUPPLIED[name])


class NodeMaker:
    """Makes nodes of the solution's own class, if it has one, since its code may call that class's methods."""

    def __init__(self, solution: ModuleType) -> None:
        self.solution = solution
        self.constructors: dict[str, Callable[..., Any]] = {}

    def __call__(self, node_type: Type, values: list[Any]) -> Any:
        if not values:
            return None
        name = node_type.name
        if name not in self.constructors:
            self.constructors[name] = _constructor(getattr(self.solution, name, None), name, values[0])
        new_node = self.constructors[name]
        # Children come first, so that a class whose nodes cannot be changed also serves.
        if name == "ListNode":
            head = None
            for value in reversed(values):
                head = new_node(value, head)
            return head
        right = 2 * (len(values) - values.count(None))  # the index of the last node's right child
        nodes: list[Any] = [None] * (right + 1)
        for index in reversed(range(len(values))):
            if values[index] is not None:
                nodes[index] = new_node(values[index], nodes[right - 1], nodes[right])
                right -= 2
        return nodes[0]


def _constructor(own_class: Any, name: str, sample: Any) -> Callable[..., Any]:
    """A function of a value and the links. It is the first way to call the class that gives the node wanted."""
    fields = ("val", *LINKS[name])

    def filling_in(given: int) -> Callable[..., Any]:
        def new_node(*values: Any) -> Any:
            node = own_class(*values[:given])
            for field, value in zip(fields, values, strict=True):
                setattr(node, field, value)
            return node

        return new_node

    trial_values = (sample, *(_SUPPLIED[name](sample) for _ in LINKS[name]))
    for new_node in (own_class, filling_in(1), filling_in(0)) if isinstance(own_class, type) else ():
        try:
            node = new_node(*trial_values)
            if all(getattr(node, field) is value for field, value in zip(fields, trial_values, strict=True)):
                return new_node
        except Exception:
            continue
    return _SUPPLIED[name]
