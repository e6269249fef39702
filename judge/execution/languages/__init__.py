"""The built-in languages, registered as an extension like any other. Python itself needs no file here.

To add a language, add one file to this folder that defines `LANGUAGE`. rust.py is the shortest example.
The file may also define `POSITION`, its place wherever languages are listed. Without one, it comes last.
A file whose name starts with an underscore is a helper, and no language.
"""

import importlib
import math
import os

from judge import hookimpl
from judge.model.language import Language


@hookimpl
def judge_languages() -> list[Language]:
    modules = [importlib.import_module(f"{__name__}.{name}") for name in _module_names()]
    modules.sort(key=lambda module: getattr(module, "POSITION", math.inf))
    return [module.LANGUAGE for module in modules]


def _module_names() -> list[str]:
    files = sorted(os.listdir(__path__[0]))
    return [file.removesuffix(".py") for file in files if file.endswith(".py") and not file.startswith(("_", "."))]
