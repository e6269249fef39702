"""Finds the declarations in C++ and in Java, with tree-sitter, which reads on past what it does not understand."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import tree_sitter
from tree_sitter import Node

from judge.execution.drivers.declarations import Declaration, Declared, DeclaredClass
from judge.execution.source_layout import Texts

_MAX_DEPTH = 50
_CPP_CLASSES = ("class_specifier", "struct_specifier")
_CPP_FUNCTIONS = ("function_definition", "declaration", "field_declaration")
_CPP_WRAPPERS = ("pointer_declarator", "reference_declarator", "init_declarator")
_JAVA_CLASSES = ("class_declaration", "record_declaration", "enum_declaration", "interface_declaration")


class _Scope(NamedTuple):
    file: str
    path: tuple[str, ...] = ()
    owner: str = ""
    is_private: bool = False
    type_parameters: tuple[str, ...] = ()  # of the template that is being declared
    depth: int = 0


def declared_in_cpp(texts: Texts) -> Declared:
    import tree_sitter_cpp

    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_cpp.language()))
    found = []
    for file, text in texts.items():
        found += list(_in_cpp_block(parser.parse(text.encode(errors="replace")).root_node, _Scope(file)))
    return _sorted_out(found)


def declared_in_java(texts: Texts) -> Declared:
    import tree_sitter_java

    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_java.language()))
    found = []
    for file, text in texts.items():
        root = parser.parse(text.encode(errors="replace")).root_node
        packages = [_text(node.named_children[-1]) for node in root.children if node.type == "package_declaration"]
        found += list(_in_java_block(root, _Scope(file, path=("".join(packages[:1]),))))
    return _sorted_out(found)


def _sorted_out(found: list[Declaration | DeclaredClass]) -> Declared:
    functions = [item for item in found if isinstance(item, Declaration)]
    return Declared(functions, [item for item in found if isinstance(item, DeclaredClass)])


def _text(node: Node | None) -> str:
    return " ".join((node.text or b"").decode(errors="replace").split()) if node else ""


def _field(node: Node, name: str) -> str:
    return _text(node.child_by_field_name(name))


def _header(node: Node, parameters: Node) -> str:
    """A function up to the end of its parameters, without comments."""
    text = (node.text or b"")[: parameters.end_byte - node.start_byte].decode(errors="replace")
    return " ".join(re.sub(r"//.*|/\*.*?\*/", " ", text).split())


def _line(node: Node) -> int:
    return node.start_point[0] + 1


def _in_cpp_block(block: Node, scope: _Scope) -> Iterator[Declaration | DeclaredClass]:
    if scope.depth > _MAX_DEPTH:
        return
    scope = scope._replace(depth=scope.depth + 1)
    for node in block.named_children:
        body = node.child_by_field_name("body")
        if node.type == "access_specifier":
            scope = scope._replace(is_private=_text(node) != "public")
        elif node.type == "namespace_definition" and body:
            names = filter(None, _field(node, "name").replace(" ", "").split("::"))
            yield from _in_cpp_block(body, scope._replace(path=(*scope.path, *names)))
        elif node.type == "template_declaration":
            parameters = re.findall(r"(?:class|typename) (\w+)", _field(node, "parameters"))
            yield from _in_cpp_block(node, scope._replace(type_parameters=tuple(parameters)))
        elif node.type in _CPP_CLASSES and body:
            name = _field(node, "name")
            yield DeclaredClass(name, scope.path, scope.file, _line(node), scope.type_parameters)
            inner = _Scope(scope.file, (*scope.path, name), name, node.type == "class_specifier", depth=scope.depth)
            yield from _in_cpp_block(body, inner)
        elif node.type == "alias_declaration":
            yield DeclaredClass(_field(node, "name"), scope.path, scope.file, _line(node))
        elif node.type in _CPP_FUNCTIONS and (function := _cpp_function(node, scope)):
            yield function
        elif node.type not in ("compound_statement", "friend_declaration"):
            if node.type == "type_definition":
                yield DeclaredClass(_field(node, "declarator"), scope.path, scope.file, _line(node))
            yield from _in_cpp_block(node, scope)  # such as an #if, or a class that is followed by a variable


def _cpp_function(node: Node, scope: _Scope) -> Declaration | None:
    declarator = node.child_by_field_name("declarator")
    while declarator and declarator.type in _CPP_WRAPPERS:
        declarator = declarator.child_by_field_name("declarator") or declarator.named_children[-1]
    parameter_list = declarator.child_by_field_name("parameters") if declarator else None
    if not (declarator and parameter_list):
        return None
    parameters = [
        child for child in parameter_list.named_children if child.type != "comment" and _text(child) != "void"
    ]
    types = [_cpp_parameter_type(parameter) for parameter in parameters]
    *qualifiers, name = re.sub(r"<.*?>|\s", "", _field(declarator, "declarator")).split("::")
    header = _header(node, parameter_list)
    return Declaration(
        name=name,
        owner=qualifiers[-1] if qualifiers else scope.owner,
        path=(*scope.path, *qualifiers),
        parameter_types=types,
        required=sum(parameter.type != "optional_parameter_declaration" for parameter in parameters),
        text=header,
        file=scope.file,
        line=_line(node),
        is_static=bool(re.search(r"\bstatic\b", header)),
        is_private=scope.is_private,
        is_template=bool(scope.type_parameters) or any(re.search(r"\bauto\b", text) for text in types),
        has_body=node.type == "function_definition",
    )


def _cpp_parameter_type(parameter: Node) -> str:
    """Without its name and its default."""
    text = _text(parameter).partition("=")[0].strip()
    name = re.search(r"\w+$", _field(parameter, "declarator"))
    return text.removesuffix(name[0]).strip() if name else text


def _in_java_block(block: Node, scope: _Scope) -> Iterator[Declaration | DeclaredClass]:
    if scope.depth > _MAX_DEPTH:
        return
    for node in block.named_children:
        name = _field(node, "name")
        parameters = node.child_by_field_name("parameters")
        body = node.child_by_field_name("body")
        if node.type in _JAVA_CLASSES and body:
            yield DeclaredClass(name, scope.path, scope.file, _line(node))
            yield from _in_java_block(body, _Scope(scope.file, (*scope.path, name), name, depth=scope.depth + 1))
        elif node.type in ("method_declaration", "constructor_declaration") and parameters:
            types = [_java_parameter_type(child) for child in parameters.named_children if "parameter" in child.type]
            header = re.sub(r"@\w+ ", "", _header(node, parameters))
            yield Declaration(
                name=name,
                owner=scope.owner,
                path=scope.path,
                parameter_types=types,
                required=len(types),
                text=header,
                file=scope.file,
                line=_line(parameters),
                is_static=bool(re.search(r"\bstatic\b", header)),
                is_private=bool(re.search(r"\bprivate\b", header)),
                has_body=body is not None,
            )
        elif node.type == "ERROR":
            yield from _in_java_block(node, scope._replace(depth=scope.depth + 1))


def _java_parameter_type(parameter: Node) -> str:
    if parameter.type == "spread_parameter":
        return _text(parameter).partition("...")[0].removeprefix("final ").strip() + "[]"
    return _field(parameter, "type") + _field(parameter, "dimensions")
