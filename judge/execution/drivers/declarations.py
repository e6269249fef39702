"""What a solution declares, as far as a driver needs to know."""

from typing import NamedTuple


class Declaration(NamedTuple):
    """A function, a method or a constructor."""

    name: str
    owner: str  # the class that it belongs to, if any
    path: tuple[str, ...]  # the package or namespaces, and the classes, that it is in
    parameter_types: list[str]  # as they are written
    required: int  # the parameters that have no default
    text: str  # on one line
    file: str
    line: int
    is_static: bool = False
    is_private: bool = False
    is_template: bool = False
    has_body: bool = True

    def takes(self, count: int) -> bool:
        return self.required <= count <= len(self.parameter_types)


class DeclaredClass(NamedTuple):
    name: str
    path: tuple[str, ...]
    file: str
    line: int
    type_parameters: tuple[str, ...] = ()


class Declared(NamedTuple):
    functions: list[Declaration]
    classes: list[DeclaredClass]
