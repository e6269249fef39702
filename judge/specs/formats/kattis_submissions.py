"""What a Kattis package expects of each of its submissions."""

import re
from pathlib import Path
from typing import Any

from judge.model.files import display_path, is_clutter
from judge.specs.formats.kattis_data import Groups
from judge.specs.formats.settings import Settings

# The format has four verdicts, and counts passing the memory or the output limit as a crash.
_OURS = {"AC": {"AC"}, "WA": {"WA"}, "TLE": {"TLE"}, "RTE": {"RTE", "MLE", "OLE"}}
_ANY = "AC WA TLE RTE"
_FOLDERS = {  # what is permitted, and what is required
    "accepted": ("AC", ""),
    "partially_accepted": (_ANY, ""),
    "rejected": (_ANY, "WA TLE RTE"),
    "wrong_answer": ("AC WA", "WA"),
    "time_limit_exceeded": ("AC TLE", "TLE"),
    "run_time_error": ("AC RTE", "RTE"),
    "brute_force": ("AC TLE RTE", "TLE RTE"),
}
_LEGACY = {"time_limit_exceeded": ("AC WA TLE", "TLE"), "run_time_error": (_ANY, "RTE")}
_LANGUAGES = {"python3": "python", "python3numpy": "python", "cppgmp": "cpp", "cgmp": "c"}
_KNOWN_KEYS = {
    "permitted",
    "required",
    "score",
    "language",
    "entrypoint",
    "authors",
    "model_solution",
    "use_for_time_limit",
}
_MARGIN = 1e-6


def submissions(folder: Path, legacy: bool, groups: Groups, sets_time: bool) -> tuple[dict[str, Any], list[str]]:
    """The spec's solutions, and notes on what is not checked. `sets_time` says that the time limit is derived."""
    points = sum(group["points"] for group in groups.values())
    home = folder / "submissions"
    rules, solutions, notes = Settings(home / "submissions.yaml"), {}, []
    for pattern in rules.keys():  # noqa: SIM118
        for key in sorted(set(rules.keys(pattern)) - _KNOWN_KEYS):
            notes.append(f"{rules.root.find(pattern, key).place}: '{key}' is not checked")
    for kind in sorted(entry for entry in home.glob("*") if entry.is_dir() and not is_clutter(entry)):
        for path in sorted(entry for entry in kind.iterdir() if not is_clutter(entry)):
            if path.is_file() and path.suffix.lower() in ("", ".txt", ".md"):
                continue
            name = f"{kind.name}/{path.name}"
            matching = [pattern for pattern in rules.keys() if _matches(pattern, name)]  # noqa: SIM118
            if kind.name in _FOLDERS or matching:
                solutions[name] = {"path": f"submissions/{name}", **_expect(kind.name, matching, rules, legacy, points)}
                if sets_time and not legacy:
                    solutions[name]["sets_time"] = _timed_cases(kind.name, matching, rules, groups)
            else:
                notes.append(f"skipping {display_path(path)}: nothing says what is expected of {kind.name}")
    return solutions, notes


def _expect(kind: str, matching: list[str], rules: Settings, legacy: bool, points: float) -> dict[str, Any]:
    usual = (_FOLDERS | (_LEGACY if legacy else {})).get(kind, (_ANY, ""))
    # The folder's own name replaces its defaults; any other pattern adds to them.
    permitted = set(rules.words(kind, "permitted") or usual[0].split())
    required = set(rules.words(kind, "required") or usual[1].split())
    entry: dict[str, Any] = {"score": [_MARGIN, points - _MARGIN]} if kind == "partially_accepted" else {}
    for pattern in matching:
        for key in "permitted", "required":
            for verdict in set(rules.words(pattern, key)) - set(_OURS):
                raise rules.refuse(f"the verdict {verdict}", pattern, key)
        permitted &= set(rules.words(pattern, "permitted") or permitted)
        more = set(rules.words(pattern, "required") or required)
        if required and not (more <= required or required <= more):
            raise rules.refuse("more than one 'required' for a submission", pattern, "required")
        required = more & required or more
        if (score := rules.get(float | list[float], pattern, "score")) is not None:
            low, high = (score[0], score[-1]) if isinstance(score, list) else (score, score)
            entry["score"] = [low - _MARGIN, high + _MARGIN]
        if language := rules.get(str, pattern, "language"):
            entry["language"] = _LANGUAGES.get(language, language)
        entry["entry"] = rules.get(str, pattern, "entrypoint", default=entry.get("entry", ""))
    if permitted == {"AC"} and "score" not in entry:
        return entry
    ours = {
        key: sorted(own for verdict in wanted for own in _OURS[verdict])
        for key, wanted in (("permitted", permitted), ("required", required))
    }
    return entry | ours


def _timed_cases(kind: str, matching: list[str], rules: Settings, groups: Groups) -> bool | list[str]:
    """All or some of the cases: those on which a rule forbids a TLE, and does not opt out of setting the limit."""

    def bounds(usual: str, *path: str) -> bool:
        use = rules.get(str, *path, "use_for_time_limit", default="").lower()
        permitted = rules.words(*path, "permitted") or usual.split()
        return use == "lower" or (use not in ("false", "upper") and "TLE" not in permitted)

    # Real packages opt a submission out under its own name alone, though its folder's rule would still apply.
    if any(rules.get(str, pattern, "use_for_time_limit", default="").lower() == "false" for pattern in matching):
        usual = _ANY
    else:
        usual = _FOLDERS.get(kind, (_ANY, ""))[0]
    if bounds(usual, kind) or any(bounds(_ANY, pattern) for pattern in matching):
        return True
    parts = [part for pattern in matching for part in rules.keys(pattern) if bounds(_ANY, pattern, part)]
    return [
        f"{name}/{case['name']}"
        for name, group in groups.items()
        for case in group["cases"]
        if any(_matches(part, case["input_file"].removeprefix("data/").removesuffix(".in")) for part in parts)
    ]


def _matches(pattern: str, name: str) -> bool:
    """Globs have * and braces. One that matches a folder matches all in it."""
    parts = {"*": "[^/]*", "{": "(?:", "}": ")", ",": "|" if "{" in pattern else ","}
    try:
        return bool(
            re.match("".join(parts.get(char) or re.escape(char) for char in pattern.rstrip("/")) + "(/|$)", name)
        )
    except re.error:
        return False
