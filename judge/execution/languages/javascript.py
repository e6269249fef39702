"""JavaScript, run by Node.js."""

from judge.model.language import Language

# Node.js queues what a full pipe will not take, and drops it at process.exit().
_MAKE_STDOUT_BLOCKING = """
const handle = process.stdout._handle;
if (handle && handle.setBlocking) handle.setBlocking(true);
"""


def _add_setup_script(files: dict[str, str], entry: str) -> tuple[dict[str, str], str]:
    return files | {"judge_setup.cjs": _MAKE_STDOUT_BLOCKING}, entry


POSITION = 5
LANGUAGE = Language(
    name="javascript",
    suffixes=(".js", ".mjs", ".cjs"),
    tool="node",
    install="Node.js (on Debian and Ubuntu: apt install nodejs)",
    sample="\n",
    compile="{tool} --check {main}",
    run="{tool} --stack-size={stack} --max-old-space-size={memory} -r {out}/judge_setup.cjs {flags} {out}/{main}",
    arrange=_add_setup_script,
    reads=("/usr/share/nodejs",),
    runtime_mb=128,
    out_of_memory="out of memory|allocation failed",
    debian_package="nodejs",
)
