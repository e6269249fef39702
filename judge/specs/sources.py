"""A solution's language, and its files as they are stored."""

from judge.extensions import Extensions
from judge.model.definition import Source
from judge.model.errors import InputError
from judge.model.files import HEADERS, Tree, display_path, file_suffix, read_bytes, read_tree
from judge.model.store import Store
from judge.specs.problem import Solution

_PYTHON_WHEN_ALONE = (".pyw", ".txt", "")  # a lone file with one of these endings is tried as Python
_SHEBANG_BYTES = 100


class UnknownLanguage(InputError):
    """A solution is in no language that the judge knows."""


def suffixes(extensions: Extensions) -> dict[str, str]:
    """The language of each file ending."""
    languages = {suffix: name for name, language in extensions.languages.items() for suffix in language.suffixes}
    return languages | {".py": "python", ".py3": "python"}


def store_solution(solution: Solution, store: Store, extensions: Extensions, trusted: bool = False) -> str:
    """Store a solution's files as they are now, and return its digest. A trusted file brings the headers beside it."""
    tree = _read_files(solution, trusted)
    if solution.path.is_dir():
        package = solution.path.name.replace(".", "_")
        entry = solution.module
    else:
        package = ""
        entry = solution.path.name
    language = _language_of(solution, tree, extensions)
    return store.put(Source(store.put(tree), package, entry, solution.attribute, solution.libraries, language))


def _read_files(solution: Solution, trusted: bool) -> Tree:
    path = solution.path
    if path.is_dir():
        return read_tree(path, trusted=trusted, home=path if trusted else solution.home)
    files = [path]
    if trusted:
        files += [sibling for sibling in sorted(path.parent.iterdir()) if sibling.suffix in HEADERS]
    return {file.name: read_bytes(file) for file in files}


def _language_of(solution: Solution, tree: Tree, extensions: Extensions) -> str:
    place = display_path(solution.path)
    supported = ["python", *extensions.languages]
    languages = _languages_in(solution, tree, suffixes(extensions))
    if len(languages) > 1:
        raise InputError(f"it mixes {' and '.join(sorted(languages))}", hint="Choose with --language.", place=place)
    if languages.isdisjoint(supported):
        name = languages.pop() if languages else " ".join(sorted(_endings(tree)))
        hint = f"These are: python, {', '.join(extensions.languages)}."
        raise UnknownLanguage(f"{name} is not a supported language", hint=hint, place=place)
    return languages.pop()


def _languages_in(solution: Solution, tree: Tree, language_by_suffix: dict[str, str]) -> set[str]:
    """The languages that the files seem to be in, supported or not."""
    if solution.language:
        return {solution.language}
    endings = _endings(tree)
    is_lone_text_file = solution.path.is_file() and endings.issubset(_PYTHON_WHEN_ALONE)
    if file_suffix(solution.module) == ".py" or not tree or is_lone_text_file:
        return {"python"}
    languages = {language_by_suffix[ending] for ending in endings if ending in language_by_suffix}
    if languages == {"python"}:
        return {_python_variant(tree)}
    has_only_headers = not languages and not endings.isdisjoint(HEADERS)
    if languages == {"c", "cpp"} or has_only_headers:
        return {"cpp"}
    return languages


def _python_variant(tree: Tree) -> str:
    shebangs = [data[:_SHEBANG_BYTES].partition(b"\n")[0] for data in tree.values() if data.startswith(b"#!")]
    if any(b"python2" in line for line in shebangs):
        return "Python 2"
    if any(b"pypy" in line for line in shebangs):
        return "pypy"
    return "python"


def _endings(tree: Tree) -> set[str]:
    return {file_suffix(name) for name in tree}
