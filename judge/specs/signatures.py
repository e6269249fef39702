"""Checks a spec's signature: of a function, of a class, or of a game's bot and its move."""

from collections.abc import Iterable

from judge.model.errors import InputError, unknown_name
from judge.model.signature import CALLS, Signature, says_no_answer
from judge.model.types.tree import NODES, Type, parse_type
from judge.specs.names import check_python_name
from judge.specs.nodes import Node

_CHANGEABLE = ("list", "set", "dict", *NODES)


def check_function(signature: Signature, node: Node) -> None:
    _require(node, ["function", "arguments"])
    _refuse(node, ["methods"], "it goes with 'class', in place of 'function'")
    _refuse_optional(signature, node)
    _check_names(signature, node)
    _check_types(signature.arguments, node.find("arguments"))
    if signature.changes:
        _check_changes(signature, node)
    elif signature.returns and says_no_answer(signature.returns):
        raise node.find("returns").error("there is no answer to judge", "For work in place, write 'changes: ARGUMENT'.")
    else:
        _require(node, ["returns"])
        _check_type(signature.returns, node.find("returns"))
    _check_nodes(signature, node)


def check_class(signature: Signature, node: Node) -> None:
    _refuse(node, ["function", "returns", "changes"], "a class has 'methods', each with its own 'returns'")
    _refuse_optional(signature, node)
    _check_names(signature, node)
    if CALLS in signature.arguments:
        raise node.find("arguments", CALLS).error(f"cases use '{CALLS}' for the calls", "Rename the argument.")
    for index, alias in enumerate(signature.aliases):
        check_python_name(alias, node.find("aliases", index))
    _check_types(signature.arguments, node.find("arguments"))
    for name, method in signature.methods.items():
        method_node = node.find("methods", name)
        check_python_name(name, method_node)
        if name in ("answer", "__init__", signature.class_name):
            raise method_node.error(f"a method cannot be called {name}", "Rename it.")
        for argument in method.arguments:
            check_python_name(argument, method_node.find("arguments", argument))
        _check_types(method.arguments, method_node.find("arguments"))
        if not says_no_answer(method.returns or ""):
            _check_type(method.returns or "", method_node.find("returns"))
    if all(says_no_answer(method.returns or "") for method in signature.methods.values()):
        hint = "Add one under 'methods', as in 'size: {returns: int}'."
        raise node.find("methods").error("no method returns anything, so there is nothing to judge", hint)
    _check_nodes(signature, node)


def check_bot_maker(signature: Signature, node: Node) -> None:
    """What it returns is the name of the bot's class, and no type."""
    _check_game_keys(signature, node)
    check_python_name(signature.returns, node.find("returns"))
    for key, arguments in ("arguments", signature.arguments), ("optional", signature.optional):
        for name, written in arguments.items():
            _check_game_type(written, node.find(key, name), allows_tuples=False)


def check_move(signature: Signature, node: Node) -> None:
    _check_game_keys(signature, node)
    _refuse_optional(signature, node)
    for name, written in signature.arguments.items():
        _check_game_type(written, node.find("arguments", name), allows_tuples=True)
    _check_game_type(signature.returns, node.find("returns"), allows_tuples=True)


def _check_game_keys(signature: Signature, node: Node) -> None:
    _require(node, ["function", "arguments", "returns"])
    _refuse(node, ["class", "methods", "changes"], "this is a game")
    _check_names(signature, node)


def _check_game_type(written: str, node: Node, allows_tuples: bool) -> None:
    for part in _check_type(written, node).walk():
        if part.name == "tuple" and not allows_tuples:
            raise node.error("in a game, only the move can have a tuple", "Use a list.")
        if part.is_frozen or part.name in ("set", "dict", *NODES):
            raise node.error(f"a game cannot have the type {part}", "Use a list.")


def _require(node: Node, keys: Iterable[str]) -> None:
    for key in keys:
        if node.find(key) is node:
            raise node.error(f"the signature lacks the key '{key}'", f"Add '{key}: ...'.")


def _refuse(node: Node, keys: Iterable[str], reason: str) -> None:
    for key in keys:
        if node.find(key) is not node:
            raise node.find(key).error(f"'{key}' has no meaning here, since {reason}", "Remove it.")


def _refuse_optional(signature: Signature, node: Node) -> None:
    if signature.optional:
        raise node.find("optional").error("only the function that makes a bot can have optional arguments")


def _check_names(signature: Signature, node: Node) -> None:
    check_python_name(signature.name, node.find("class" if signature.class_name else "function"))
    for name in signature.arguments:
        check_python_name(name, node.find("arguments", name))
    for name in signature.optional:
        check_python_name(name, node.find("optional", name))
    for index, alias in enumerate(signature.aliases):
        for name in alias.split(".", 1):
            check_python_name(name, node.find("aliases", index))
    if "answer" in signature.arguments:
        raise node.find("arguments", "answer").error("cases use 'answer' for the answer", "Rename the argument.")


def _check_types(arguments: dict[str, str], node: Node) -> None:
    for name, written in arguments.items():
        _check_type(written, node.find(name))


def _check_type(written: str, node: Node) -> Type:
    try:
        return parse_type(written)
    except InputError as error:
        raise error.at(node.place) from None


def _check_changes(signature: Signature, node: Node) -> None:
    changes_node = node.find("changes")
    if not says_no_answer(signature.returns):
        raise changes_node.error("the signature has both 'returns' and 'changes'", "Keep one.")
    if signature.changes not in signature.arguments:
        raise unknown_name("argument", signature.changes, signature.arguments, changes_node.place)
    changed = signature.function_answer_type
    if changed.name not in _CHANGEABLE or changed.is_frozen:
        hint = "Only a list, a set, a dict or a node can. Use 'returns'."
        raise changes_node.error(f"{signature.changes} is of type {changed}, which cannot be changed in place", hint)


def _check_nodes(signature: Signature, node: Node) -> None:
    """C++ and Java have one class of each name."""
    for name in NODES:
        variants = [str(node_type) for node_type in signature.node_types if node_type.name == name]
        if len(variants) > 1:
            raise node.error(f"the signature has both {' and '.join(variants)}", "Give them one type of value.")
