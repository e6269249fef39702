"""What loading a spec needs to know of a kind. The kinds themselves are in `judge/judging/kinds/`."""

from typing import Protocol

from judge.model.signature import Signature
from judge.specs.groups import GroupReader
from judge.specs.nodes import Node
from judge.specs.problem import Group
from judge.specs.schema import Spec


class KindRules(Protocol):
    name: str
    own_keys: tuple[str, ...]
    group_key: str

    def fits(self, spec: Spec) -> bool: ...

    def check_spec(self, spec: Spec, root: Node) -> None: ...

    def default_checker(self, signature: Signature) -> str: ...

    def read_group(self, reader: GroupReader, name: str) -> Group: ...
