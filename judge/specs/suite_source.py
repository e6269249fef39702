"""What a test file's source says, without running it: what it imports, and which files it may open."""

import ast
import builtins
import re
from collections.abc import Iterator

_MAX_PATTERN_CHARACTERS = 200


def _nodes(source: bytes) -> list[ast.AST]:
    """None of a file that does not parse. pytest reports that, with its line."""
    try:
        return list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError, RecursionError):
        return []


def imported_modules(source: bytes) -> list[str]:
    """Dotted names. A relative one starts with its dots, and `from a import b` gives both `a` and `a.b`."""
    names = []
    for node in _nodes(source):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            prefix = f"{module}." if node.module else module
            names += [module, *(prefix + alias.name for alias in node.names)]
    return names


def undefined_names(source: bytes) -> list[str]:
    """The names that it uses and neither it nor Python defines. Only a star import can supply them."""
    used: dict[str, None] = {}
    defined = set(vars(builtins))
    for node in _nodes(source):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            used[node.id] = None
        else:
            defined.update(_bound_by(node))
    return [name for name in used if name not in defined and not name.startswith("_")]


def _bound_by(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Name):
        yield node.id
    elif isinstance(node, ast.arg):
        yield node.arg
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif isinstance(name := getattr(node, "name", None), str):  # of a def, a class, an except or a pattern
        yield name


def names_taken_from(module: str, source: bytes, only_imported: bool) -> list[str]:
    """With `only_imported`, just those in `from module import name`."""
    nodes = _nodes(source)
    names = []
    aliases = set()
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module == module and not node.level:
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.Import):
            aliases |= {alias.asname or module for alias in node.names if alias.name == module}
    if not only_imported:
        attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
        names += [node.attr for node in attributes if isinstance(node.value, ast.Name) and node.value.id in aliases]
        if "*" in names:
            names += undefined_names(source)
    return [name for name in dict.fromkeys(names) if name != "*" and not name.startswith("__")]


def without_unused(helpers: list[bytes], test_source: bytes) -> list[bytes]:
    """The helpers' statements, less the fixtures, functions and constants that the test file never leads to."""
    unreached = [statement for helper in helpers for statement in _statements(helper)]
    used_words = set(re.findall(rb"\w+", test_source))
    reached = []
    while newly_reached := [statement for statement in unreached if _is_reached(statement, used_words)]:
        for statement in newly_reached:
            unreached.remove(statement)
            reached.append(ast.unparse(statement).encode())
            used_words.update(re.findall(rb"\w+", reached[-1]))
    return reached


def _statements(source: bytes) -> list[ast.stmt]:
    modules = [node for node in _nodes(source) if isinstance(node, ast.Module)]
    return modules[0].body if modules else []


def _is_reached(statement: ast.stmt, used_words: set[bytes]) -> bool:
    if isinstance(statement, ast.FunctionDef):
        decorators = " ".join(map(ast.unparse, statement.decorator_list))
        runs_unasked = statement.name.startswith("pytest_") or re.search(r"autouse|\bname=", decorators)
        return bool(runs_unasked) or statement.name.encode() in used_words
    if isinstance(statement, ast.Assign) and not re.search("open|read|load", ast.unparse(statement.value)):
        targets = re.findall(rb"\w+", " ".join(map(ast.unparse, statement.targets)).encode())
        return not used_words.isdisjoint(targets)
    return True


def file_patterns(source: bytes) -> set[str]:
    """The strings that may name a file or a folder. In an f-string, each gap becomes a `*`."""
    texts = set()
    for node in _nodes(source):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            texts.add(node.value)
        elif isinstance(node, ast.JoinedStr):
            text = "".join(str(part.value) if isinstance(part, ast.Constant) else "*" for part in node.values)
            texts.add(text.removeprefix("*/"))
    return {text for text in texts if _may_be_a_path(text)}


def _may_be_a_path(text: str) -> bool:
    has_name = any(map(str.isalnum, text))
    is_too_vague = "*" in text and not ("." in text or "/" in text)
    return has_name and not is_too_vague and text.isprintable() and len(text) <= _MAX_PATTERN_CHARACTERS
