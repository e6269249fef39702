"""What `judge list`, `judge show` and `judge doctor` print."""

from typing import Any

from judge.model.text import excerpt, printable
from judge.reports.terminal import heading, labelled, number, table


def problem_list(problems: list[dict[str, Any]]) -> str:
    blocks = []
    for problem in problems:
        rows = [
            [
                printable(s["name"]),
                "AC (the reference)" if s["reference"] else _expected(s["expect"]),
                printable(s["path"]),
            ]
            for s in problem["solutions"]
        ]
        title = f"{heading(problem['name'])}: {printable(problem['title'])}"
        blocks.append(f"{title}\n{table(['solution', 'expected', 'path'], rows) if rows else 'No solutions.'}")
    return "\n\n".join([*blocks, "'judge show PROBLEM' prints a statement, and 'judge new PROBLEM' a starter."])


def _expected(expect: str | dict[str, str]) -> str:
    return expect if isinstance(expect, str) else "/".join(dict.fromkeys(expect.values())) + " on some groups"


def statement(problem: dict[str, Any]) -> str:
    limits = problem["limits"]
    facts = labelled("define", problem["signature"]) + labelled("or", ", ".join(problem["aliases"]))
    if problem["move"]:
        facts += labelled("with", problem["move"]) + labelled("or", "a program that plays line by line")
    else:
        facts += labelled("or" if problem["signature"] else "write", "a program that reads stdin and prints the answer")
    each = ("game" if problem["move"] else "case") + (f"; {limits['move']:g} s for each move" if limits["move"] else "")
    time = (
        "a time derived from the accepted solutions" if problem["time_derived"] else f"{limits['time']:g} s of CPU time"
    )
    facts += labelled("limits", f"{time} and {limits['memory_mb']:g} MB for each {each}")
    facts += labelled(
        "but", ", ".join(f"{seconds:g} s in {name}" for name, seconds in problem["language_times"].items())
    )
    facts += labelled("imports", " and ".join(["the standard library", *problem["imports"]]))
    rows = [
        [g["name"], number(g["points"]), g["cases"], "public" if g["public"] else "hidden", _scoring(g)]
        for g in problem["groups"]
    ]
    blocks = [
        heading(printable(problem["title"])),
        printable(problem["statement"].expandtabs()).strip(),
        "\n".join([heading("Your solution"), *facts]),
        table(["group", "points", "cases", "access", "points for"], rows, right=["points", "cases"]),
    ]
    for example in problem["examples"]:
        shown = labelled("input", excerpt(example["input"])) + labelled("answer", excerpt(example["answer"]))
        blocks.append("\n".join([heading(example["name"]), *shown]))
    return "\n\n".join(filter(None, blocks))


def _scoring(group: dict[str, Any]) -> str:
    rungs = ", ".join(f"{number(share * group['points'])} for winning {rate:.0%}" for rate, share in group["ladder"])
    return rungs or {"all": "all cases", "each": "each case", "games": "each win"}[group["scoring"]]


def diagnosis(facts: dict[str, Any]) -> str:
    confinement = facts["confinement"]
    remedies = {
        "landlock": "Linux 5.13 or later with Landlock on",
        "seccomp": "Linux with libseccomp2 installed",
    }
    rows = [
        ["plugjudge", facts["version"]],
        ["machine", f"{facts['platform']}, {facts['cores']} cores" + (", as root" if facts["root"] else "")],
        *facts["languages"].items(),
        ["cache", facts["cache"]],
        ["extensions", ", ".join(facts["extensions"])],
        *(["broken", printable(message)] for message in facts["broken_extensions"]),
        ["confinement", ", ".join(["resource limits", *confinement["layers"]])],
        *(["missing", f"{layer}, which needs {remedies[layer]}"] for layer in confinement["missing"]),
    ]
    trials = [[action, "ALLOWED" if allowed else "blocked"] for action, allowed in facts["solution_can"].items()]
    exposed = confinement["missing"] or any(facts["solution_can"].values())
    ending = "Confinement is partial: run only code that you trust." if exposed else "Solutions are fully confined."
    return "\n\n".join(
        [table(["", "this machine"], rows), table(["a trial solution tried to", "result"], trials), ending]
    )
