"""Compiles a stored notebook statement by statement, and tells the solution's statements from the scratch work.

Every case loads the notebook anew, so a cell that times the function on a large input must not be run at all.
Where it is in doubt whether a statement bears on the solution, it is run.
"""

import __future__

import ast
import builtins
import dis
import marshal
from collections.abc import Iterator
from types import CodeType

from judge.execution.inside import notebook_run
from judge.model.stored_python import LEFT_OUT_CALL

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_CONSTANT_PARTS = (ast.Constant, ast.BinOp, ast.UnaryOp, ast.Tuple, ast.operator, ast.unaryop, ast.expr_context)
_INPUT_WORDS = {"input", "stdin", "fileinput", "argv", "open"}
_OUTPUT_WORDS = {"print", "stdout"}
_MAY_CHANGE_ANYTHING = {"exec", "setattr", "open"}
_MAY_READ_ANYTHING = {"eval", "exec", "globals"}
# These calls wait, end the process or try the solution out, and set nothing up.
_IDLE_CALLS = {"sleep", "exit", "_exit", "kill", "system", "main", "testmod", "run", "timeit", "cache_clear"}


class _Statement:
    """One at the top level, with the global names that it touches, now or in the functions that it defines."""

    def __init__(self, node: ast.stmt, code: CodeType) -> None:
        self.node = node
        self.code = code
        self.is_definition = isinstance(node, _DEFINITIONS)
        self.is_import = isinstance(node, _IMPORTS)
        left_out_words = _words_left_out(node)
        self.is_left_out = left_out_words is not None
        self.words = {name for part in _code_within(code) for name in part.co_names} | (left_out_words or set())
        self.binds = _names_in([code], "STORE_NAME", "STORE_GLOBAL")
        self.loop_variables = _loop_variables(node) & self.binds
        loaded = _names_in(list(_code_within(code)), "LOAD_NAME", "LOAD_GLOBAL")
        self.reads = (loaded | (left_out_words or set())) - self.loop_variables
        self.changes = set(_changed_names(node)) & self.reads
        self.changes |= _names_in(list(_code_within(code)), "STORE_GLOBAL") - self.loop_variables
        self.calls = {call.func.id for call in _bare_calls(node) if isinstance(call.func, ast.Name)}


class _Reach:
    """What a statement touches, itself or through the notebook's functions and classes."""

    def __init__(self, statement: _Statement, definitions: dict[str, list[_Statement]]) -> None:
        statements = [statement]
        self.reads: set[str] = set()
        for reached in statements:  # the list grows as it is read
            new_names = reached.reads - self.reads
            self.reads |= new_names
            statements += [definition for name in new_names for definition in definitions.get(name, ())]
        self.words = {word for reached in statements for word in reached.words}
        self.changes = {name for reached in statements for name in reached.changes}
        self.calls = {name for reached in statements for name in reached.calls}


class _Notebook:
    def __init__(self, statements: list[_Statement], entry_names: set[str]) -> None:
        self.statements = statements
        self.entry_names = entry_names
        self.defined = {name for each in statements if each.is_definition for name in each.binds}
        self.imported = {name for each in statements if each.is_import for name in each.binds}
        assignments = [each for each in statements if not (each.is_definition or each.is_import)]
        self.variables = {name for each in assignments for name in each.binds}
        self.mutables = {name for each in assignments if not _sets_constant(each.node) for name in each.binds}
        helpers: dict[str, list[_Statement]] = {}
        for statement in statements:
            if statement.is_definition:
                self.mutables |= statement.changes - self.defined - self.imported
                for name in statement.binds - entry_names:
                    helpers.setdefault(name, []).append(statement)
        self.reach = {statement: _Reach(statement, helpers) for statement in statements}

    def needed(self) -> tuple[set[_Statement], set[str]]:
        """The statements that bear on the solution, and the names that they use."""
        # With no function named, a driver or a test may ask for any definition or constant.
        names = set(self.entry_names) or self.defined | set(filter(str.isupper, self.variables))
        needed: set[_Statement] = set()
        while found := [each for each in self.statements if each not in needed and self._bears_on(each, names)]:
            needed.update(found)
            for statement in found:
                names |= statement.reads | (statement.binds - statement.loop_variables)
                if statement.is_definition and statement.reads & _MAY_READ_ANYTHING:
                    names |= self.defined | self.variables
        return needed, names

    def _bears_on(self, statement: _Statement, names: set[str]) -> bool:
        node = statement.node
        if statement.binds & names:
            return True
        if statement.is_import:
            return False
        if statement.is_definition:  # a decorator or a base class may enter it in a table
            return bool(getattr(node, "decorator_list", None) or _base_names(node) & names & self.defined)
        reach = self.reach[statement]
        if (reach.changes | (reach.calls & self.imported)) & names:
            return True
        if self._tries_solution(statement):
            return False
        if not self.entry_names and isinstance(node, ast.Assign) and not reach.reads & self.defined:
            return not any(isinstance(part, (ast.Call, ast.comprehension)) for part in ast.walk(node))
        return bool(reach.reads & names & self.mutables) or self._is_setting(statement)

    def _tries_solution(self, statement: _Statement) -> bool:
        if self.entry_names:
            return bool(self.reach[statement].reads & self.entry_names)
        return isinstance(statement.node, ast.Assert) or "print" in statement.calls

    def _is_setting(self, statement: _Statement) -> bool:
        """Whether it changes something outside the notebook, as `getcontext().prec = 50` does."""
        reach = self.reach[statement]
        own_names = self.defined | self.variables
        if reach.reads & _MAY_CHANGE_ANYTHING or "globals" in reach.changes:
            return True
        if not (reach.changes | reach.calls) - own_names - set(vars(builtins)):
            return False
        is_plain_setting = isinstance(statement.node, ast.Assign) or any(map(_is_setter, _bare_calls(statement.node)))
        return is_plain_setting or not statement.reads & self.variables

    def using_input(self) -> set[_Statement]:
        """The statements that read the input, or use what came of it."""
        statements = set()
        names: set[str] = set()
        for statement in self.statements:
            reach = self.reach[statement]
            if statement.is_definition or statement.is_import:
                continue
            if reach.words & _INPUT_WORDS or reach.reads & names:
                statements.add(statement)
                names |= statement.binds | ((reach.changes | statement.reads) & self.mutables)
        return statements


def compile_notebook(tree: ast.Module, path: str, entry_names: set[str]) -> CodeType:
    """Code that has `notebook_run` run the notebook. `entry_names` are those that the judge may call."""
    statements = list(_compile_statements(tree, path))
    notebook = _Notebook(statements, entry_names)
    needed, needed_names = notebook.needed()
    using_input = notebook.using_input()
    steps = []
    for statement in statements:
        reach = notebook.reach[statement]
        is_preparation = statement.is_definition or statement.is_import
        touched = statement.binds if is_preparation else statement.binds | reach.changes | reach.reads
        has_input_or_output = bool(reach.words & (_INPUT_WORDS | _OUTPUT_WORDS))
        uses_input = statement in using_input or not (using_input or is_preparation)
        step = notebook_run.Step(
            code=statement.code,
            line=statement.node.lineno,
            binds=sorted(statement.binds),
            is_needed=statement in needed or is_preparation or statement.is_left_out,
            affects=sorted(
                touched & needed_names & (statement.binds | notebook.mutables) if statement in needed else ()
            ),
            is_of_program=has_input_or_output if statement.is_left_out else uses_input,
            has_input_or_output=has_input_or_output,
        )
        steps.append(tuple(step))
    plan = marshal.dumps((sorted(entry_names), steps))
    source = f"__import__('sys').modules[{notebook_run.__name__!r}].run(globals(), {plan!r})"
    return compile(source, "<notebook>", "exec", dont_inherit=True)


def names_left_out(tree: ast.Module) -> set[str]:
    """Those that a statement would have set, had it not been left out."""
    assignments = [node for node in tree.body if isinstance(node, ast.Assign) and _words_left_out(node) is not None]
    return {target.id for node in assignments for target in node.targets if isinstance(target, ast.Name)}


def _compile_statements(tree: ast.Module, path: str) -> Iterator[_Statement]:
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    for node in _with_imports_apart(tree.body):
        code = compile(ast.Module([node], []), path, "exec", flags, dont_inherit=True)
        if isinstance(node, ast.ImportFrom) and node.module == "__future__":  # as in Jupyter, it holds from here on
            for alias in node.names:
                flags |= getattr(__future__, alias.name).compiler_flag
        yield _Statement(node, code)


def _with_imports_apart(nodes: list[ast.stmt]) -> Iterator[ast.stmt]:
    """So that `import matplotlib, math` does not lose math."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (ast.copy_location(ast.Import([alias]), node) for alias in node.names)
        else:
            yield node


def _words_left_out(node: ast.stmt) -> set[str] | None:
    """The words of the statement that this one stands for, if it stands for one."""
    match getattr(node, "value", None):
        case ast.Call(func=ast.Name(id=name), args=[_, ast.Constant(value=str(words))]) if name == LEFT_OUT_CALL:
            return set(words.split())
    return None


def _code_within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_within(constant)


def _names_in(parts: list[CodeType], *operations: str) -> set[str]:
    return {each.argval for code in parts for each in dis.get_instructions(code) if each.opname in operations}


def _loop_variables(node: ast.stmt) -> set[str]:
    targets = [part.target for part in ast.walk(node) if isinstance(part, ast.For)]
    return {part.id for target in targets for part in ast.walk(target) if isinstance(part, ast.Name)}


def _base_names(node: ast.stmt) -> set[str]:
    return {base.id for base in getattr(node, "bases", ()) if isinstance(base, ast.Name)}


def _sets_constant(node: ast.stmt) -> bool:
    is_assignment = isinstance(node, (ast.Assign, ast.AnnAssign))
    value = getattr(node, "value", None)
    return is_assignment and value is not None and all(isinstance(part, _CONSTANT_PARTS) for part in ast.walk(value))


def _bare_calls(node: ast.stmt) -> Iterator[ast.Call]:
    """The calls whose result is thrown away, and which are therefore made for what they change."""
    for part in ast.walk(node):
        if isinstance(part, ast.Expr) and isinstance(part.value, ast.Call) and _callee(part.value) not in _IDLE_CALLS:
            yield part.value


def _callee(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))


def _is_setter(call: ast.Call) -> bool:
    return _callee(call).startswith("set")


def _changed_names(node: ast.stmt) -> Iterator[str]:
    """As `table` is changed by `table[i] = 0` and by `table.append(0)`."""
    for part in ast.walk(node):
        if isinstance(part, (ast.Attribute, ast.Subscript)) and not isinstance(part.ctx, ast.Load):
            owner = _owner(part)
            owner = _owner(owner.func) if isinstance(owner, ast.Call) else owner
            if isinstance(owner, ast.Name):
                yield owner.id
    for call in _bare_calls(node):
        owner = _owner(call.func)
        if isinstance(owner, ast.Name) and owner is not call.func:
            yield owner.id


def _owner(node: ast.expr) -> ast.expr:
    while isinstance(node, (ast.Attribute, ast.Subscript)):
        node = node.value
    return node
