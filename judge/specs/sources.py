"""A solution's language, and its files as they are stored."""

from judge.extensions import Extensions
from judge.model.definition import Source
from judge.model.errors import InputError
from judge.model.files import HEADERS, Tree, display_path, file_suffix, read_bytes, read_tree
from judge.model.store import Store
from judge.specs.problem import Solution

_PYTHON_ALONE = (".pyw", ".txt", "")  # a lone file with one of these endings is tried as Python


class UnknownLanguage(InputError):
    pass


def suffixes(extensions: Extensions) -> dict[str, str]:
    """The language of each file ending."""
    others = {suffix: name for name, language in extensions.languages.items() for suffix in language.suffixes}
    return others | {".py": "python", ".py3": "python"}


def store_solution(solution: Solution, store: Store, extensions: Extensions, trusted: bool = False) -> str:
    """Store a solution's files as they are now, and return its digest. A trusted file brings the headers beside it."""
    path, tree = solution.path, _read(solution, trusted)
    package, entry = (path.name.replace(".", "_"), solution.module) if path.is_dir() else ("", path.name)
    language = _language(solution, tree, extensions)
    return store.put(Source(store.put(tree), package, entry, solution.attribute, solution.libraries, language))


def _read(solution: Solution, trusted: bool) -> Tree:
    path = solution.path
    if path.is_dir():
        return read_tree(path, trusted=trusted, home=path if trusted else solution.home)
    headers = [other for other in sorted(path.parent.iterdir()) if other.suffix in HEADERS] if trusted else []
    return {file.name: read_bytes(file) for file in (path, *headers)}


def _language(solution: Solution, tree: Tree, extensions: Extensions) -> str:
    known, place = suffixes(extensions), display_path(solution.path)
    endings = set(map(file_suffix, tree))
    found = {known[suffix] for suffix in endings if suffix in known}
    first_lines = [data[:100].partition(b"\n")[0] for name, data in tree.items() if data.startswith(b"#!")]
    if solution.language:
        found = {solution.language}
    elif (
        file_suffix(solution.module) == ".py"
        or not tree
        or (solution.path.is_file() and endings.issubset(_PYTHON_ALONE))
    ):
        found = {"python"}
    elif found == {"python"} and any(b"python2" in line for line in first_lines):
        found = {"Python 2"}
    elif found == {"python"} and any(b"pypy" in line for line in first_lines):
        found = {"pypy"}
    elif found == {"c", "cpp"} or (not found and endings.intersection(HEADERS)):
        found = {"cpp"}
    if len(found) > 1:
        raise InputError(f"it mixes {' and '.join(sorted(found))}", hint="Choose with --language.", place=place)
    if not found.intersection(["python", *extensions.languages]):
        what = next(iter(found), " ".join(sorted(endings)))
        hint = f"These are: python, {', '.join(extensions.languages)}."
        raise UnknownLanguage(f"{what} is not a supported language", hint=hint, place=place)
    return found.pop()
