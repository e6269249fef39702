"""The part of a problem's code that students get: kit.py, with just the modules that it imports."""

from judge.judging.context import Context
from judge.judging.loaded_problem import LoadedProblem
from judge.model.errors import InputError
from judge.model.files import Tree
from judge.specs.problem import Problem
from judge.workflows.export.wheel import check_self_contained

_NEEDED_BY_STUDENTS = ("judge_read_input", "judge_write_input", "judge_play", "judge_write_turn")


def public_code(context: Context, problem: Problem) -> Tree:
    """The problem's own files are under `code/`, and those of its libraries under `lib/`."""
    store = context.store
    files = store.get(problem.definition.code, Tree) if problem.definition.code else {}
    files.pop("problem.py", None)
    kit_code = context.code(problem.redefined(store, code=store.put(files) if "kit.py" in files else None))
    check_self_contained(problem, kit_code.outline)
    private_hooks = context.code(problem).outline.hooks - kit_code.outline.hooks
    if missing := [hook for hook in _NEEDED_BY_STUDENTS if hook in private_hooks]:
        hint = "Move it to kit.py, beside the spec: students get that file and what it imports."
        raise InputError(f"students need {' and '.join(missing)}, and problem.py stays private", hint=hint)
    if kit_code.outline.generators:
        cause = "kit.py has generators, which would give the hidden cases away"
        raise InputError(cause, hint="Move them to problem.py.")
    return kit_code.ask(_imported_files)


def _imported_files(problem: LoadedProblem) -> Tree:
    files = {}
    paths = problem.modules.imported_files().values() if problem.modules else ()
    for path in paths:
        if path.exists():  # problem.py does not
            tree, *parts = path.relative_to(problem.store.code_root).parts
            folder = "code" if tree == problem.definition.code else "lib"
            files["/".join([folder, *parts])] = path.read_bytes()
    return files
