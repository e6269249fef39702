"""Compiles a Python solution and works out its form, without running any of it.

Even a parser can be made to crash or hang, so this runs in a confined child.
"""

import ast
import marshal
import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from types import CodeType
from typing import Any

from judge.execution.inside.notebook_plan import compile_notebook, names_left_out
from judge.model.stored_python import REFUSED_MODULE, is_stored_notebook, written_name
from judge.model.text import decode_python

_LIKELY_ENTRIES = ("__main__", "main", "solution")
_INPUT_WORDS = {"input", "stdin", "open", "fileinput", "read", "readline"}
_STARTER_REQUEST = "write your solution here"
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class _CompiledFiles:
    """A solution's Python files. Each dictionary is by file name."""

    def __init__(self, root: str, names: list[str], hook_names: set[str]) -> None:
        self.root = root
        self.hook_names = hook_names
        self.trees: dict[str, ast.Module] = {}
        self.code: dict[str, CodeType] = {}
        self.errors: dict[str, tuple[str, str, int]] = {}  # the fields of a CompileError
        for name in names:
            self._compile(name)

    def _compile(self, name: str) -> None:
        path = f"{self.root}/{name}"
        try:
            source = _read_source(path)
            tree = self.trees[name] = ast.parse(source, path)
            if is_stored_notebook(name):
                self.code[name] = compile_notebook(tree, path, self.hook_names | _marked_names(tree))
            else:
                # A refused module is not the student's, so a traceback ends at the line that imports it.
                shown_path = "<refused>" if source.startswith(REFUSED_MODULE) else path
                self.code[name] = compile(tree, shown_path, "exec", dont_inherit=True)
        except SyntaxError as error:
            self.errors[name] = (f"{type(error).__name__}: {error.msg}", name, error.lineno or 1)
        except (ValueError, RecursionError, MemoryError) as error:
            self.errors[name] = (f"this is not Python that can be compiled ({error})", name, 1)

    def drop_notebooks_other_than(self, entry: str) -> None:
        """Nothing can import them."""
        for name in [name for name in self.trees if is_stored_notebook(name) and name != entry]:
            del self.trees[name]
            self.code.pop(name, None)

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
    hook_names = {name.split(".")[0] for name in (setup["function"], *setup["aliases"]) if name}
    files = _CompiledFiles(root, _python_files(root, named_entry), hook_names)
    if named_entry in files.errors:
        return {"error": files.errors[named_entry]}

    candidates = [named_entry] if named_entry else _candidates(files.trees, hook_names)
    plugins = [name for name in candidates if name in files.code and _is_plugin(files.trees[name], hook_names)]
    if not plugins and len(candidates) == 1 and _is_meant_as_plugin(candidates[0], files, setup):
        plugins = candidates
    is_plugin = bool(plugins or setup["attribute"])
    if files.errors and not (is_plugin or named_entry):  # the broken file could be the program
        return {"error": next(iter(files.errors.values()))}
    files.defer_errors()

    entry = _choose_plugin(plugins, files.trees, hook_names) if plugins else _choose_program(candidates, files.trees)
    if entry is None:
        choices = ", ".join(map(written_name, plugins or candidates))
        cause = f"any of these could be the solution: {choices}" if choices else "the folder has no .py file"
        return {"error": (cause, "", 0)}
    if not named_entry:
        files.drop_notebooks_other_than(entry)
    return _describe(files, entry, is_plugin)


def _candidates(trees: dict[str, ast.Module], hook_names: set[str]) -> list[str]:
    """A .py solution wins over a notebook. A mere helper, or a starter that was never filled in, does not."""
    notebooks = [name for name in trees if is_stored_notebook(name)]
    scripts = [name for name in trees if name not in notebooks]
    if not notebooks:
        return scripts
    imported = _imported_stems(trees)

    def has_function(name: str) -> bool:
        return _is_plugin(trees[name], hook_names) and not _is_starter(trees[name])

    def is_program(name: str) -> bool:
        return _reads_input([trees[name]], {"input", "stdin", "fileinput"}) and _stem(name) not in imported

    def starts_helper(name: str) -> bool:
        return _stem(name) not in imported and not _imported_stems({name: trees[name]}).isdisjoint(map(_stem, scripts))

    if any(map(has_function, scripts)):
        return scripts
    if any(map(is_program, scripts)):
        return [name for name in scripts if not _is_starter(trees[name])]
    if solutions := list(filter(has_function, notebooks)) or list(filter(is_program, notebooks)):
        return solutions
    is_written = [not _is_starter(trees[name]) and _stem(name) not in imported for name in scripts]
    return scripts if any(is_written) else list(filter(starts_helper, notebooks)) or notebooks


def _is_starter(tree: ast.Module) -> bool:
    """Whether it is empty, has only empty functions, or still asks for the solution to be written."""
    nodes = list(ast.walk(tree))
    if any(isinstance(node, ast.Constant) and node.value == _STARTER_REQUEST for node in nodes):
        return True
    bodies = [node.body for node in nodes if isinstance(node, ast.FunctionDef)] or [tree.body]
    return all(_is_blank(statement) for body in bodies for statement in body)


def _is_blank(node: ast.stmt) -> bool:
    is_remark = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_remark or isinstance(node, (ast.Pass, ast.Raise))


def _is_meant_as_plugin(name: str, files: _CompiledFiles, setup: dict[str, Any]) -> bool:
    """It does not name the function, but it reads no input either, and so is no program."""
    if name not in files.trees or not setup["arguments"] or not files.hook_names:
        return False
    tree = files.trees[name]
    if is_stored_notebook(name):  # or its scratch work would be run, and would hide that the function is missing
        return not _reads_input(files.trees.values(), _INPUT_WORDS | {"argv"})
    starred = [node.module for node in tree.body if isinstance(node, ast.ImportFrom) and node.names[0].name == "*"]
    sources = [files.trees.get(f"{str(module).replace('.', '/')}.py") for module in starred]
    gets_function = any(source and _is_plugin(source, files.hook_names) for source in sources)
    return gets_function and not _reads_input(files.trees.values(), _INPUT_WORDS)


def _reads_input(trees: Iterable[ast.Module], input_words: set[str]) -> bool:
    return any(word in input_words for tree in trees for node in ast.walk(tree) for word in _words(node))


def _marked_names(tree: ast.Module) -> set[str]:
    """The definitions at the top level that have @hookimpl on them, or on a method."""
    return {node.name for node in tree.body if isinstance(node, _DEFINITIONS) and _has_hookimpl(node)}


def _describe(files: _CompiledFiles, entry: str, is_plugin: bool) -> dict[str, Any]:
    nodes = [node for tree in files.trees.values() for node in ast.walk(tree)]
    words = {word for node in nodes for word in _words(node)}
    imports = {name for node in nodes for name in [*_imports(node), *_possible_submodules(node)]}
    if is_stored_notebook(entry) and any(isinstance(node, ast.Await) for node in nodes):
        imports.add("asyncio")  # which runs an await outside a function
    return {
        "entry": entry,
        "plugin": is_plugin,
        "code": marshal.dumps(files.code).hex(),
        "imports": sorted(imports),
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
    if names_left_out(tree) & hook_names:
        return True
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
    return _has_hookimpl(tree)


def _has_hookimpl(tree: ast.AST) -> bool:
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
    imported = _imported_stems(trees)
    return _likeliest([name for name in programs if _stem(name) not in imported])


def _imported_stems(trees: dict[str, ast.Module]) -> set[str]:
    modules = [module for tree in trees.values() for node in ast.walk(tree) for module in _imports(node)]
    return {part.lower() for module in modules for part in module.split(".")}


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
    return os.path.splitext(os.path.basename(written_name(name)))[0].lower()


def _words(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Name):
        yield node.id
    elif isinstance(node, ast.Attribute):
        yield node.attr
    elif isinstance(node, ast.alias):
        yield from node.name.split(".")
    elif isinstance(node, ast.ImportFrom) and node.module:
        yield from node.module.split(".")


def _possible_submodules(node: ast.AST) -> Iterator[str]:
    """In `from a import b`, b may be a module. In the standard library, merely asking for b can import much else."""
    if not isinstance(node, ast.ImportFrom) or not node.module or node.level:
        return
    if node.module.partition(".")[0] not in sys.stdlib_module_names:
        yield from (f"{node.module}.{alias.name}" for alias in node.names)


def _imports(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
        yield node.module
    elif isinstance(node, ast.Call) and {"__import__", "import_module"} & set(_words(node.func)):
        module = node.args[0] if node.args else None
        if isinstance(module, ast.Constant) and isinstance(module.value, str):
            yield module.value
