"""Rust, compiled by rustc, which may be rustup's proxy."""

from judge.model.language import Language

POSITION = 4
LANGUAGE = Language(
    name="rust",
    suffixes=(".rs",),
    tool="rustc",
    install="rustc, with rustup or your package manager",
    sample="fn main() {\n}\n",
    compile="{home}/bin/rustc {flags} -C strip=debuginfo --crate-name main -o {out}/main {main}",
    flags="-O --edition 2021",
    main=r"\bfn\s+main\b",
    find_home="{tool} --print sysroot",
    out_of_memory=r"memory allocation of \d+ bytes failed",
    debian_package="rustc",
)
