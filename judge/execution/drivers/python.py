"""Python: the starter, and calls as code. The driver itself runs in the child, and is `inside/calls.py`."""

import re
from typing import Any

from judge.execution.drivers.call_code import CallWriter
from judge.model.signature import Arguments, Signature, spellings
from judge.model.types.display import python_code
from judge.model.types.tree import NOTHING

STARTER_BODY = 'raise NotImplementedError("write your solution here")'
_NODE_CLASSES = {
    "ListNode": """\
class ListNode:
    def __init__(self, val, next=None):
        self.val = val
        self.next = next""",
    "TreeNode": """\
class TreeNode:
    def __init__(self, val, left=None, right=None):
        self.val = val
        self.left = left
        self.right = right""",
}


def starter(signature: Signature) -> str:
    blocks = [_NODE_CLASSES[node_type.name] for node_type in signature.node_types]
    if signature.methods:
        methods = [f"    {line}:\n        {STARTER_BODY}" for line in signature.python_methods().values()]
        blocks.append(f"class {signature.class_name}:\n" + "\n\n".join(methods))
    else:
        docstring = f'    """Changes {signature.changes} in place."""\n' if signature.changes else ""
        blocks.append(f"{signature}:\n{docstring}    {STARTER_BODY}")
    return "\n\n\n".join(blocks)


def other_spellings(signature: Signature) -> list[str]:
    """The aliases, and the names that serve only where none of those is defined."""
    if signature.methods:
        return signature.aliases
    names = spellings(signature.function)
    return [*signature.aliases, *names[1:], *(f"Solution.{name}" for name in names)]


def has_other_spelling(signature: Signature, source: str) -> bool:
    """Whether the source has the function only in camelCase, say, or as a method of `class Solution`."""
    own_names = "|".join(name.split(".")[0] for name in (signature.name, *signature.aliases))
    if signature.methods or re.search(rf"(?m)^(def|class)\s+({own_names})\b", source):
        return False
    names = "|".join(spellings(signature.function))
    indentation = r"[ \t]*" if re.search(r"(?m)^class\s+Solution\b", source) else ""
    return bool(re.search(rf"(?m)^{indentation}def\s+({names})\b", source))


def types_for_child(signature: Signature) -> dict[str, Any]:
    """What `inside/calls.Caller` is made from."""
    methods = {}
    for name, method in signature.methods.items():
        returns = "" if method.answer_type is NOTHING else method.returns
        methods[name] = (spellings(name), method.arguments, returns)
    return {
        "arguments": signature.arguments,
        "changes": signature.changes,
        "answer": signature.arguments[signature.changes] if signature.changes else signature.returns,
        "methods": methods,
        "nodes": [node_type.name for node_type in signature.node_types],
    }


class PythonCalls(CallWriter):
    def __init__(self, signature: Signature, aliases: list[str], defined: set[str], source: bytes = b"") -> None:
        super().__init__(signature)
        self.source = source
        self.defined = defined
        methods_first = sorted([signature.name, *aliases], key=lambda name: "." not in name)
        names = (name for name in methods_first if defined.issuperset(name.split(".")))
        self.callee = next(names, signature.name).replace(".", "().")

    def _write_call(self, arguments: Arguments) -> str:
        values = map(python_code, self.signature.argument_types.values(), arguments.values())
        return f"{self.callee}({', '.join(values)})"

    def _write_session(self, constructor: Arguments, calls: list[list[Any]], last_remark: str) -> str:
        lines = [f"obj = {self._write_call(constructor)}"]
        for name, *arguments in calls:
            method = self.signature.methods[name]
            own_name = next((spelling for spelling in spellings(name) if spelling in self.defined), name)
            code = f"obj.{own_name}({', '.join(map(python_code, method.argument_types.values(), arguments))})"
            if re.search(rf"@property\s+def {own_name}\b".encode(), self.source):
                code = f"obj.{own_name}"
            lines.append(code if method.answer_type is NOTHING else f"print({code})")
        if last_remark:
            lines[-1] += f"  # {last_remark}"
        return "\n".join(lines)
