"""A wheel of the judge that is running, without what is bundled. It needs no build tool and no network."""

import base64
import hashlib
import io
import zipfile
from importlib import metadata
from pathlib import Path

import judge
from judge.model.errors import InputError
from judge.model.files import Tree
from judge.specs import builtin
from judge.specs.hooks import Hooks

NAME = f"plugjudge-{judge.__version__}-py3-none-any.whl"


def core_wheel() -> bytes:
    package, installed = Path(judge.__path__[0]), metadata.distribution("plugjudge")
    paths = (path for top in package.iterdir() if top.name != "bundled" for path in (top, *top.rglob("*")))
    files = {
        f"judge/{path.relative_to(package).as_posix()}": path.read_bytes()
        for path in sorted(paths)
        if path.is_file() and "__pycache__" not in path.parts
    }
    header = ["Metadata-Version: 2.1", "Name: plugjudge", f"Version: {judge.__version__}", "Requires-Python: >=3.10"]
    header += [f"Requires-Dist: {line}" for line in installed.requires or () if "extra ==" not in line]
    groups: dict[str, str] = {}
    for point in installed.entry_points:
        if not point.value.startswith("judge.bundled"):
            groups[point.group] = groups.get(point.group, f"[{point.group}]\n") + f"{point.name} = {point.value}\n"
    info = f"plugjudge-{judge.__version__}.dist-info"
    files[f"{info}/METADATA"] = "\n".join([*header, ""]).encode()
    files[f"{info}/WHEEL"] = b"Wheel-Version: 1.0\nGenerator: plugjudge\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    files[f"{info}/entry_points.txt"] = "\n".join(groups.values()).encode()
    record = [f"{name},sha256={_checksum(data)},{len(data)}" for name, data in files.items()]
    return zipped(files | {f"{info}/RECORD": "\n".join([*record, f"{info}/RECORD,,", ""]).encode()})


def _checksum(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()


def zipped(files: Tree) -> bytes:
    """Scripts stay executable."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            info = zipfile.ZipInfo(name)
            info.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(info, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def check_self_contained(hooks: Hooks) -> None:
    """The wheel carries no extension."""
    name = hooks.definition.checker.name
    if name not in builtin.judge_checkers() and name not in hooks.own_checkers:
        cause = f"the checker '{name}' would be missing from the export"
        raise InputError(cause, hint="Return it from judge_checkers in kit.py, beside the spec.")
