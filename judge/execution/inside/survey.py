"""Compiles a Python solution and works out its form, without running any of it.

Even a parser can be made to crash or hang, so this runs in a confined child.
"""

import ast
import marshal
import os
import warnings
from collections.abc import Iterator
from types import CodeType
from typing import Any

from judge.model.text import decode_python

_LIKELY_ENTRIES = ("__main__", "main", "solution")
_INPUT_WORDS = {"input", "stdin", "open", "fileinput", "read", "readline"}
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class _CompiledFiles:
    """A solution's Python files. Each dictionary is by file name."""

    def __init__(self, root: str, names: list[str]) -> None:
        self.root = root
        self.trees: dict[str, ast.Module] = {}
        self.code: dict[str, CodeType] = {}
        self.errors: dict[str, tuple[str, str, int]] = {}  # the fields of a CompileError
        for name in names:
            self._compile(name)

    def _compile(self, name: str) -> None:
        path = f"{self.root}/{name}"
        try:
            self.trees[name] = ast.parse(_read_source(path), path)
            self.code[name] = compile(self.trees[name], path, "exec", dont_inherit=True)
        except SyntaxError as error:
            self.errors[name] = (f"{type(error).__name__}: {error.msg}", name, error.lineno or 1)
        except (ValueError, RecursionError, MemoryError) as error:
            self.errors[name] = (f"this is not Python that can be compiled ({error})", name, 1)

    def defer_errors(self) -> None:
        """A helper that does not compile matters only if it is imported, so it becomes code that raises its error."""
        for cause, name, line in self.errors.values():
            blank_lines = "\n" * (line - 1)
            source = f"{blank_lines}raise SyntaxError({cause.removeprefix('SyntaxError: ')!r})"
            self.code[name] = compile(source, f"{self.root}/{name}", "exec")


def survey(root: str, setup: dict[str, Any]) -> dict[str, Any]:
    """The fields of `judge.execution.messages.Survey`."""
    warnings.simplefilter("ignore")
    named_entry = setup["entry"]
    files = _CompiledFiles(root, _python_files(root, named_entry))
    if named_entry in files.errors:
        return {"error": files.errors[named_entry]}

    hook_names = {name.split(".")[0] for name in (setup["function"], *setup["aliases"]) if name}
    candidates = [named_entry] if named_entry else list(files.trees)
    plugins = [name for name in candidates if name in files.code and _is_plugin(files.trees[name], hook_names)]
    is_plugin = bool(plugins or setup["attribute"])
    if files.errors and not (is_plugin or named_entry):  # the broken file could be the program
        return {"error": next(iter(files.errors.values()))}
    files.defer_errors()

    entry = _choose_plugin(plugins, files.trees, hook_names) if plugins else _choose_program(candidates, files.trees)
    if entry is None:
        choices = ", ".join(plugins or candidates)
        cause = f"any of these could be the solution: {choices}" if choices else "the folder has no .py file"
        return {"error": (cause, "", 0)}
    return _describe(files, entry, is_plugin)


def _describe(files: _CompiledFiles, entry: str, is_plugin: bool) -> dict[str, Any]:
    nodes = [node for tree in files.trees.values() for node in ast.walk(tree)]
    words = {word for node in nodes for word in _words(node)}
    return {
        "entry": entry,
        "plugin": is_plugin,
        "code": marshal.dumps(files.code).hex(),
        "imports": sorted({name for node in nodes for name in _imports(node)}),
        "reads_input": not words.isdisjoint(_INPUT_WORDS),
        "mentions_random": "random" in words,
        "defined": _defined_names(files.trees[entry]),
    }


def _defined_names(tree: ast.Module) -> list[str]:
    return [node.name for node in ast.walk(tree) if isinstance(node, _DEFINITIONS)]


def _python_files(root: str, entry: str) -> list[str]:
    paths = (os.path.join(parent, name) for parent, _, names in os.walk(root) for name in names)
    names = (os.path.relpath(path, root) for path in paths)
    return sorted(name for name in names if name.lower().endswith((".py", ".py3")) or name == entry)


def _read_source(path: str) -> str:
    with open(path, "rb") as file:
        return decode_python(file.read())


def _top_level(node: ast.AST) -> Iterator[ast.AST]:
    """All nodes that run in the module's own scope."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, (*_DEFINITIONS, ast.Lambda)):
            yield from _top_level(child)


def _is_plugin(tree: ast.Module, hook_names: set[str]) -> bool:
    """Whether the file defines, imports or marks the problem's function."""
    if not hook_names:
        return False
    for node in _top_level(tree):
        if isinstance(node, _DEFINITIONS) and node.name in hook_names:
            return True
        if isinstance(node, ast.alias) and (node.asname or node.name) in hook_names:
            return True
        # `num_clear = solve` defines the hook, but `num_clear = 0` is a program's counter.
        if (
            isinstance(node, ast.Assign)
            and any(isinstance(target, ast.Name) and target.id in hook_names for target in node.targets)
            and _could_be_function(node.value, tree)
        ):
            return True
    decorators = (decorator for node in ast.walk(tree) for decorator in getattr(node, "decorator_list", ()))
    return any(map(_is_hookimpl, decorators))


def _is_hookimpl(decorator: ast.AST) -> bool:
    return any("hookimpl" in word.lower() for node in ast.walk(decorator) for word in _words(node))


def _could_be_function(value: ast.expr, tree: ast.Module) -> bool:
    if isinstance(value, ast.Call):  # such as cache(solve)
        return any(_could_be_function(argument, tree) for argument in value.args)
    if isinstance(value, ast.Name):
        return any(getattr(node, "name", None) == value.id for node in _top_level(tree))
    if isinstance(value, ast.Attribute):  # a method, or something from an imported module
        modules = {node.asname or node.name for node in _top_level(tree) if isinstance(node, ast.alias)}
        return value.attr in _defined_names(tree) or getattr(value.value, "id", None) in modules
    return isinstance(value, ast.Lambda)


def _choose_plugin(plugins: list[str], trees: dict[str, ast.Module], hook_names: set[str]) -> str | None:
    """The file that holds the solution, where several mention the hook."""
    if "__init__.py" in plugins:
        return "__init__.py"
    defining = [
        name
        for name in plugins
        if any(isinstance(node, _DEFINITIONS) and node.name in hook_names for node in trees[name].body)
    ]
    return _likeliest(defining or plugins)


def _choose_program(names: list[str], trees: dict[str, ast.Module]) -> str | None:
    """Where the files' names do not tell, a file that another imports is taken for a helper."""
    programs = [name for name in names if _stem(name) != "__init__"] or names
    if likeliest := _likeliest(programs):
        return likeliest
    modules = [module for tree in trees.values() for node in ast.walk(tree) for module in _imports(node)]
    imported = {part.lower() for module in modules for part in module.split(".")}
    return _likeliest([name for name in programs if _stem(name) not in imported])


def _likeliest(names: list[str]) -> str | None:
    """Of the files nearest the top, the only one, or the only one with a telling name."""
    depth = min((name.count("/") for name in names), default=0)
    topmost = [name for name in names if name.count("/") == depth]
    if len(topmost) == 1:
        return topmost[0]
    for likely_stem in _LIKELY_ENTRIES:
        matching = [name for name in topmost if _stem(name) == likely_stem]
        if len(matching) == 1:
            return matching[0]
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
        module = node.args[0] if node.args else None
        if isinstance(module, ast.Constant) and isinstance(module.value, str):
            yield module.value
