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


def check_python_name(name: str, node: Node) -> None:
    if not name.isidentifier() or keyword.iskeyword(name):
        raise node.error(f"{name!r} is not a Python name", "Use letters, digits and _.")


def check_signature_names(signature: Signature, node: Node) -> None:
    check_python_name(signature.function, node.find("function"))
    for name in signature.arguments:
        check_python_name(name, node.find("arguments", name))
    for name in signature.optional:
        check_python_name(name, node.find("optional", name))
    for index, alias in enumerate(signature.aliases):
        for name in alias.split(".", 1):
            check_python_name(name, node.find("aliases", index))
    if "answer" in signature.arguments:
        raise node.find("arguments", "answer").error("cases use 'answer' for the answer", "Rename the argument.")


def check_function_signature(signature: Signature, node: Node, allows_tuples: bool = False) -> None:
    """For a function that takes plain data and returns it."""
    if signature.optional:
        raise node.find("optional").error("only the function that makes a bot can have optional arguments")
    check_signature_names(signature, node)
    for name, written in signature.arguments.items():
        check_type(written, node.find("arguments", name), allows_tuples)
    check_type(signature.returns, node.find("returns"), allows_tuples)


def check_type(written: str, node: Node, allows_tuples: bool = False) -> None:
    if "tuple" in written and not allows_tuples:
        raise node.error("only a game's move can have a tuple", "Use a list.")
    try:
        python_type(written)
    except InputError as error:
        raise error.at(node.place) from None
