"""What can be told of source code by reading it as text, in any of the languages."""

import re
from typing import NamedTuple

NO_MAIN = "there is no main function"
_COMMENTS_AND_LITERALS = re.compile(
    r"""
      //[^\n]* | /\*.*?(?:\*/|\Z)  # a comment
    | \bR"(?P<fence>\w{0,16})\(.*?(?:\)(?P=fence)"|\Z)  # a raw string in C++
    | "{3}\s*\n.*?(?:"{3}|\Z)  # a text block in Java
    | "(?:[^"\\\n]|\\.)*"?  # a string
    | '(?:[^'\\\n]|\\.)'  # a character
    """,
    re.DOTALL | re.VERBOSE,
)
_READS_INPUT = re.compile(
    r"""
      \b(?:w?cin|w?scanf|getw?char\w*|f?getc\w*|f?gets|fread|_*stdin_*|STDIN\w*|fileinput|argv)\b
    | \b(?:input|readln|readLine)\s*[(,)] | =\s*input\b
    | \b(?:read|open|fdopen|readFile|readFileSync|readSync|fstat|FileIO)\s*\(\s*0
    | \b(?:System|FileDescriptor)\s*\.\s*(?:in|\*) | \bargs\s*[\[.(]
    """,
    re.VERBOSE | re.MULTILINE,
)
# Repeats are bounded, so that no source can make a search slow.
_NAME = r"\w{1,100}"
_SPACE = r"\s{0,20}"
_PARAMETERS = r"\([^(){};]{0,500}\)"
_AFTER_FUNCTION_NAME = rf"{_SPACE}{_PARAMETERS}{_SPACE}(?:(?:const|noexcept|throws [\w., ]{{1,200}}){_SPACE})?"
_ARROW_FUNCTION = rf"(?:{_NAME}|\([^()]{{0,500}}\)){_SPACE}=>"

_TYPE = r"\b(?:class|struct|enum|record|interface)\s+([\w$]+)"
_METHOD_OWNER = rf"\b(?!std\b)({_NAME})::~?{_NAME}{_AFTER_FUNCTION_NAME}[{{:]"  # Stack::push(int x) {
_C_STYLE_FUNCTION = rf"\b(?!(?:if|for|while|switch|catch|main)\b)({_NAME}){_AFTER_FUNCTION_NAME}\{{"  # push(int x) {
_KEYWORD_FUNCTION = r"\b(?:def|fn|function)\s+(?!main\b)(\w+)"  # def push
_ASSIGNED_FUNCTION = rf"\b({_NAME}){_SPACE}[=:]{_SPACE}(?:function\b|lambda\b|{_ARROW_FUNCTION})"  # push = x =>

_IMPORT_KEYWORD = r"\b(?:from|import|import_module|include|require|mod)\b"
_IMPORT_STATEMENT = _IMPORT_KEYWORD + r"(?:[^\n(]{0,200}\([^)]{0,500}|.{0,200})"  # in brackets, it may span lines


class Offer(NamedTuple):
    """How much of what a driver needs is in some code. The greater offer is the better fit."""

    classes: int
    functions: int


def without_comments(code: str) -> str:
    """C-like code with its comments and literals blanked out, for finding declarations in it."""
    return _COMMENTS_AND_LITERALS.sub(" ", code)


def reads_input(source: str) -> bool:
    """Whether it seems to read stdin or its command line. A word in a comment is enough, so this errs toward yes."""
    return bool(_READS_INPUT.search(source))


def types_in(code: str) -> set[str]:
    """The classes that it declares, or whose methods it defines."""
    return {*re.findall(_TYPE, code), *re.findall(_METHOD_OWNER, code)}


def functions_in(code: str) -> set[str]:
    """The functions that it defines, apart from main."""
    patterns = (_C_STYLE_FUNCTION, _KEYWORD_FUNCTION, _ASSIGNED_FUNCTION)
    return {name for pattern in patterns for name in re.findall(pattern, code)}


def offers_to(driver: str, code: str) -> Offer:
    """How many of the classes, and of the functions, that a driver takes from elsewhere are in this code."""
    driver = without_comments(driver)
    needed = set(re.findall(r"\w+", driver)) - types_in(driver) - functions_in(driver)
    return Offer(classes=len(needed & types_in(code)), functions=len(needed & functions_in(code)))


def imported_names(source: str) -> set[str]:
    """Every word of its import statements in lower case, which is more than the modules that it needs."""
    statements = " ".join(re.findall(_IMPORT_STATEMENT, source))
    return set(re.findall(r"\w[\w-]*", statements.lower()))
