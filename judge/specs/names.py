"""The names and types that a spec may use."""

import keyword
import re

from judge.model.errors import InputError
from judge.model.signature import Signature, python_type
from judge.specs.nodes import Node

_NAME = re.compile(r"\w[\w.+-]{0,59}")


def as_name(text: str) -> str:
    """The nearest name that is allowed."""
    return re.sub(r"[^\w.+-]+", "-", text).strip("-.+")[:60] or "problem"


def check_name(name: str, node: Node) -> None:
    if not _NAME.fullmatch(name):
        raise node.error(f"{name[:80]!r} cannot be a name", "Use up to 60 letters, digits, - and _.")


def check_signature(signature: Signature, node: Node, makes_bot: bool = False, is_move: bool = False) -> None:
    names = [(signature.function, node.find("function"))]
    names += [(name, node.find("arguments", name)) for name in signature.arguments]
    names += [(name, node.find("optional", name)) for name in signature.optional]
    names += [(signature.returns, node.find("returns"))] * makes_bot
    if signature.optional and not makes_bot:
        raise node.find("optional").error("only the function that makes a bot can have optional arguments")
    for index, alias in enumerate(signature.aliases):
        names += [(part, node.find("aliases", index)) for part in alias.split(".", 1)]
    for name, at in names:
        if not name.isidentifier() or keyword.iskeyword(name):
            raise at.error(f"{name!r} is not a Python name", "Use letters, digits and _.")
    if "answer" in signature.arguments:
        raise node.find("arguments", "answer").error("cases use 'answer' for the answer", "Rename the argument.")
    kinds = [(kind, node.find("arguments", name)) for name, kind in signature.arguments.items()]
    kinds += [(kind, node.find("optional", name)) for name, kind in signature.optional.items()]
    for kind, at in kinds + [(signature.returns, node.find("returns"))] * (not makes_bot):
        if "tuple" in kind and not is_move:
            raise at.error("only a game's move can have a tuple", "Use a list.")
        try:
            python_type(kind)
        except InputError as error:
            raise error.at(at.place) from None
