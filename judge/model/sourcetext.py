"""What can be told of source code by reading it as text, in any of the languages."""

import re

NO_MAIN = "there is no main function"
_REMARKS_AND_LITERALS = re.compile(
    r"""
      //[^\n]* | /\*.*?(?:\*/|\Z)
    | \bR"(?P<fence>\w{0,16})\(.*?(?:\)(?P=fence)"|\Z)  # a raw string in C++
    | "{3}\s*\n.*?(?:"{3}|\Z)  # a text block in Java
    | "(?:[^"\\\n]|\\.)*"?
    | '(?:[^'\\\n]|\\.)'
    """,
    re.DOTALL | re.VERBOSE,
)
_READING = re.compile(
    r"""
      \b(?:w?cin|w?scanf|getw?char\w*|f?getc\w*|f?gets|fread|_*stdin_*|STDIN\w*|fileinput|argv)\b
    | \b(?:input|readln|readLine)\s*[(,)] | =\s*input\b
    | \b(?:read|open|fdopen|readFile|readFileSync|readSync|fstat|FileIO)\s*\(\s*0
    | \b(?:System|FileDescriptor)\s*\.\s*(?:in|\*) | \bargs\s*[\[.(]
    """,
    re.VERBOSE | re.MULTILINE,
)
_TYPE = r"\b(?:class|struct|enum|record|interface)\s+([\w$]+)"
_FUNCTION = (
    r"\b(?!(?:if|for|while|switch|catch|main)\b)(\w{1,100})\s{0,20}\([^(){};]{0,500}\)\s{0,20}(?:const\s{0,20})?\{"
)
_NAMED_FUNCTION = r"\b(?:def|fn|function)\s+(?!main\b)(\w+)"
_ASSIGNED_FUNCTION = (
    r"\b(\w{1,100})\s{0,20}[=:]\s{0,20}(?:function\b|lambda\b|(?:\w{1,100}|\([^()]{0,500}\))\s{0,20}=>)"
)
_METHOD_OWNER = r"\b(?!std\b)(\w{1,100})::~?\w{1,100}\s{0,20}\([^(){};]{0,500}\)\s{0,20}(?:const\s{0,20})?[{:]"


def without_comments(code: str) -> str:
    """C-like code with its comments and literals blanked out, for finding declarations in it."""
    return _REMARKS_AND_LITERALS.sub(" ", code)


def reads_input(source: str) -> bool:
    """Whether it seems to read stdin or its command line. A word in a comment is enough, so this errs toward yes."""
    return bool(_READING.search(source))


def types_in(code: str) -> set[str]:
    """The classes that it declares, or whose methods it defines."""
    return {*re.findall(_TYPE, code), *re.findall(_METHOD_OWNER, code)}


def functions_in(code: str) -> set[str]:
    """Apart from main."""
    return {name for pattern in (_FUNCTION, _NAMED_FUNCTION, _ASSIGNED_FUNCTION) for name in re.findall(pattern, code)}


def offers_to(driver: str, code: str) -> tuple[int, int]:
    """How many of the classes, and of the functions, that a driver takes from elsewhere are in this code."""
    driver = without_comments(driver)
    needed = set(re.findall(r"\w+", driver)) - types_in(driver) - functions_in(driver)
    return len(needed & types_in(code)), len(needed & functions_in(code))


def imported_names(source: str) -> set[str]:
    """Every word of its import statements in lower case, which is more than the modules that it needs."""
    pattern = r"\b(?:from|import|import_module|include|require|mod)\b(?:[^\n(]{0,200}\([^)]{0,500}|.{0,200})"
    return set(re.findall(r"\w[\w-]*", " ".join(re.findall(pattern, source)).lower()))
