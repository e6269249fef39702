"""Compiles a Python solution and works out its form, without running any of it.

Even a parser can be made to crash or hang, so this runs in a confined child.
"""

import ast
import marshal
import os
import warnings
from collections.abc import Iterator
from typing import Any

from judge.model.text import decode_python

_LIKELY_ENTRIES = ("__main__", "main", "solution")
_INPUT_WORDS = {"input", "stdin", "open", "fileinput", "read", "readline"}
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def survey(root: str, setup: dict[str, Any]) -> dict[str, Any]:
    """The fields of `judge.execution.messages.Survey`."""
    warnings.simplefilter("ignore")
    trees, code, errors = {}, {}, {}
    for name in _python_files(root, setup["entry"]):
        try:
            source = _read(f"{root}/{name}")
            trees[name] = ast.parse(source, f"{root}/{name}")
            code[name] = compile(trees[name], f"{root}/{name}", "exec", dont_inherit=True)
        except SyntaxError as error:
            errors[name] = (f"{type(error).__name__}: {error.msg}", name, error.lineno or 1)
        except (ValueError, RecursionError, MemoryError) as error:
            errors[name] = (f"this is not Python that can be compiled ({error})", name, 1)

    wanted = {name.split(".")[0] for name in (setup["function"], *setup["aliases"]) if name}
    candidates = [setup["entry"]] if setup["entry"] else list(trees)
    defining = [name for name in candidates if name in code and wanted and _is_plugin(trees[name], wanted)]
    plugin = bool(defining or setup["attribute"])
    if errors and (setup["entry"] in errors or not (plugin or setup["entry"])):
        return {"error": errors.get(setup["entry"]) or next(iter(errors.values()))}
    for cause, name, line in errors.values():
        # A helper that does not compile matters only if it is imported.
        raising = "\n" * (line - 1) + f"raise SyntaxError({cause.removeprefix('SyntaxError: ')!r})"
        code[name] = compile(raising, f"{root}/{name}", "exec")
    entry = _choose(defining, trees, wanted) if defining else _choose_program(candidates)
    if entry is None:
        found = ", ".join(defining or candidates)
        cause = f"any of these could be the solution: {found}" if found else "the folder has no .py file"
        return {"error": (cause, "", 0)}
    nodes = [node for tree in trees.values() for node in ast.walk(tree)]
    words = {word for node in nodes for word in _words(node)}
    return {
        "entry": entry,
        "plugin": plugin,
        "code": marshal.dumps(code).hex(),
        "imports": sorted({name for node in nodes for name in _imports(node)}),
        "reads_input": not words.isdisjoint(_INPUT_WORDS),
        "mentions_random": "random" in words,
        "defined": [node.name for node in ast.walk(trees[entry]) if isinstance(node, _DEFINITIONS)],
    }


def _python_files(root: str, entry: str) -> list[str]:
    paths = (os.path.join(parent, name) for parent, _, names in os.walk(root) for name in names)
    names = (os.path.relpath(path, root) for path in paths)
    return sorted(name for name in names if name.lower().endswith((".py", ".py3")) or name == entry)


def _read(path: str) -> str:
    with open(path, "rb") as file:
        return decode_python(file.read())


def _top_level(node: ast.AST) -> Iterator[ast.AST]:
    """All nodes that run in the module's own scope."""
    for inner in ast.iter_child_nodes(node):
        yield inner
        if not isinstance(inner, (*_DEFINITIONS, ast.Lambda)):
            yield from _top_level(inner)


def _is_plugin(tree: ast.Module, wanted: set[str]) -> bool:
    for node in _top_level(tree):
        if isinstance(node, _DEFINITIONS) and node.name in wanted:
            return True
        if isinstance(node, ast.alias) and (node.asname or node.name) in wanted:
            return True
        # `num_clear = solve` defines the hook, but `num_clear = 0` is a program's counter.
        if (
            isinstance(node, ast.Assign)
            and any(isinstance(target, ast.Name) and target.id in wanted for target in node.targets)
            and _could_be_function(node.value, tree)
        ):
            return True
    marks = (mark for node in ast.walk(tree) for mark in getattr(node, "decorator_list", ()))
    return any("hookimpl" in word.lower() for mark in marks for node in ast.walk(mark) for word in _words(node))


def _could_be_function(value: ast.expr, tree: ast.Module) -> bool:
    if isinstance(value, ast.Call):  # such as cache(solve)
        return any(_could_be_function(argument, tree) for argument in value.args)
    if isinstance(value, ast.Name):
        return any(getattr(node, "name", None) == value.id for node in _top_level(tree))
    if isinstance(value, ast.Attribute):  # a method, or something from an imported module
        known = {n.name for n in ast.walk(tree) if isinstance(n, _DEFINITIONS)}
        modules = {n.asname or n.name for n in _top_level(tree) if isinstance(n, ast.alias)}
        return value.attr in known or getattr(value.value, "id", None) in modules
    return isinstance(value, ast.Lambda)


def _choose(plugins: list[str], trees: dict[str, ast.Module], wanted: set[str]) -> str | None:
    """The file that holds the solution, where several mention the hook."""
    defining = [
        name
        for name in plugins
        if any(isinstance(node, _DEFINITIONS) and node.name in wanted for node in trees[name].body)
    ]
    return "__init__.py" if "__init__.py" in plugins else _likeliest(defining or plugins)


def _choose_program(names: list[str]) -> str | None:
    return _likeliest([name for name in names if _stem(name) != "__init__"] or names)


def _likeliest(names: list[str]) -> str | None:
    """Of the files nearest the top, the only one, or the only one with a telling name."""
    depth = min((name.count("/") for name in names), default=0)
    top = [name for name in names if name.count("/") == depth]
    for chosen in (top, *([n for n in top if _stem(n) == likely] for likely in _LIKELY_ENTRIES)):
        if len(chosen) == 1:
            return chosen[0]
    return None


def _stem(name: str) -> str:
    return os.path.splitext(os.path.basename(name))[0].lower()


def _words(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Name):
        yield node.id
    elif isinstance(node, ast.Attribute):
        yield node.attr
    elif isinstance(node, ast.alias):
        yield from node.name.split(".")
    elif isinstance(node, ast.ImportFrom) and node.module:
        yield from node.module.split(".")


def _imports(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
        yield node.module
    elif isinstance(node, ast.Call) and {"__import__", "import_module"} & set(_words(node.func)):
        yield from (a.value for a in node.args[:1] if isinstance(a, ast.Constant) and isinstance(a.value, str))
