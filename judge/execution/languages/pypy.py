"""Python programs, run by PyPy."""

from importlib import resources

from judge.model.language import Language
from judge.model.limits import USUAL_STACK

# A high limit reserves much memory for each thread, so it is set only for the run with the deep stack.
_RAISE_RECURSION_LIMIT = f"""
import resource, sys
if resource.getrlimit(resource.RLIMIT_STACK)[0] > {2 * USUAL_STACK}:
    sys.setrecursionlimit(400_000)
"""


def _add_setup_script(files: dict[str, str], entry: str) -> tuple[dict[str, str], str]:
    """PyPy runs the script as it starts, since a child has judge_setup/ on its PYTHONPATH."""
    script = resources.files("judge.execution.inside").joinpath("allowances.py").read_text()
    script += "\nallow_copying_files()\n"
    script += _RAISE_RECURSION_LIMIT
    if any("multiprocessing" in text for text in files.values()):
        script += "allow_thread_pools()\n"
    return files | {"judge_setup/sitecustomize.py": script}, entry


POSITION = 6
LANGUAGE = Language(
    name="pypy",
    suffixes=(".py",),
    tool="pypy3",
    install="PyPy (on Debian and Ubuntu: apt install pypy3)",
    sample="\n",
    compile="{tool} -S -X pycache_prefix={out} -m py_compile {main}",
    run="{tool} -s -B {flags} {out}/{main}",
    arrange=_add_setup_script,
    reads=("{home}/lib/pypy*", "{home}/../pypy*"),
    runtime_mb=64,
    out_of_memory="MemoryError",
    debian_package="pypy3",
)
