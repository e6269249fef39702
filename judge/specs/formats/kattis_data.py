"""A Kattis package's cases, and its tree of groups flattened into groups that score the same."""

from functools import cached_property
from pathlib import Path
from typing import Any

from judge.model.errors import InputError, unknown_name
from judge.model.files import display_path, is_clutter
from judge.specs.checkers import kattis_settings
from judge.specs.formats import kattis_keys
from judge.specs.formats.settings import Settings, unsupported
from judge.specs.names import as_name

Groups = dict[str, dict[str, Any]]
_MAX_DEPTH = 10
_FORGIVING = frozenset({"always_accept", "accept_if_any_accepted"})
_SCORE_MODES = ("sum", "avg", "min", "max")
_GRADER_FLAGS = (
    *_SCORE_MODES,
    "worst_error",
    "no_errors",
    "first_error",
    "always_accept",
    "ignore_sample",
    "accept_if_any_accepted",
)


class Data:
    def __init__(self, folder: Path, flags: list[str], scoring: bool, has_validator: bool, is_legacy: bool) -> None:
        self.folder, self.data, self.flags = folder, folder / "data", flags
        self.scoring, self.has_validator, self.is_legacy = scoring, has_validator, is_legacy
        self.files: dict[Path, Settings] = {}
        self.names: dict[Path, str] = {}
        self.remarks: list[str] = []

    def groups(self) -> Groups:
        sample, secret = self.data / "sample", self.data / "secret"
        if not (secret.is_dir() and self.cases(secret)):
            raise self.not_generated(secret, "data/secret holds no cases", "Add NAME.in and NAME.ans.")
        ignored = "ignore_sample" in self.inherited(self.data, "grader_flags").words("grader_flags")
        shown_cases = self.cases(sample) if sample.is_dir() and not ignored else []
        groups: Groups = {"sample": {"points": 0, "public": True, "cases": shown_cases}} if shown_cases else {}
        if not self.scoring:
            for settings in map(self.read, self.data.rglob("testdata.yaml")):
                for flag in _FORGIVING.intersection(settings.words("grader_flags")):
                    raise settings.refuse(f"{flag} in a pass-fail problem", "grader_flags")
            return groups | {"secret": {"points": 100, "needs": list(groups), "cases": self.cases(secret)}}
        if not self.by_legacy_rules:
            return groups | self.modern(secret, has_sample=bool(groups))
        return self.legacy(secret if ignored else self.data)[0]

    @cached_property
    def by_legacy_rules(self) -> bool:
        if any(self.data.rglob("testdata.yaml")):
            return True
        return self.is_legacy and not any(self.data.rglob("test_group.yaml"))

    def notes(self) -> list[str]:
        """On the keys of every file that `groups` has read."""
        notes = list(self.remarks)
        for path, settings in self.files.items():
            notes += kattis_keys.of_data(settings, self.scoring, self.by_legacy_rules)
            if (misnamed := path.with_suffix(".yml")).is_file():
                notes.append(f"{display_path(misnamed)} has no effect: the format knows only {path.name}")
        return notes

    def not_generated(self, path: Path, lack: str, hint: str) -> InputError:
        if (self.folder / "generators").is_dir() or not self.data.is_dir():
            cause = f"this is a Kattis package whose data has not been generated: {lack}"
            hint = "Make it with the package's own tools, such as 'bt generate' of BAPCtools, and try again."
            return InputError(cause, hint=hint, place=display_path(self.folder))
        return InputError(f"this Kattis package lacks data: {lack}", hint=hint, place=display_path(path))

    def read(self, path: Path) -> Settings:
        if path not in self.files:
            self.files[path] = Settings(path)
        return self.files[path]

    def inherited(self, folder: Path, key: str) -> Settings:
        """The nearest settings, at or above a folder, that have the key."""
        above = [folder, *folder.parents][: len(folder.relative_to(self.folder).parts)]
        candidates = [self.read(each / name) for each in above for name in ("test_group.yaml", "testdata.yaml")]
        return next((settings for settings in candidates if key in settings.keys()), candidates[0])  # noqa: SIM118

    def subfolders(self, folder: Path) -> list[Path]:
        if len(folder.relative_to(self.data).parts) > _MAX_DEPTH:
            raise unsupported(f"data nested more than {_MAX_DEPTH} deep", display_path(folder))
        found = sorted(entry for entry in folder.iterdir() if entry.is_dir() and not is_clutter(entry))
        for entry in found:
            if entry.suffix == ".files":
                raise unsupported("a case with files of its own", display_path(entry))
        return [entry for entry in found if folder != self.data or entry.name in ("sample", "secret")]

    def cases(self, folder: Path, top: Path | None = None) -> list[dict[str, Any]]:
        """All at or below a folder, in order of name."""
        top = top or folder
        for answer in (path for path in folder.glob("*.ans") if not is_clutter(path)):
            if not any(answer.with_suffix(end).exists() for end in (".in", ".interaction")):
                raise InputError(
                    "has no input", hint=f"Add {answer.stem}.in, in that letter case.", place=display_path(answer)
                )
        found = [(given.stem, [self.case(given, top)]) for given in folder.glob("*.in") if not is_clutter(given)]
        found += [(inner.name, self.cases(inner, top)) for inner in self.subfolders(folder)]
        return [case for _, cases in sorted(found, key=lambda named: named[0]) for case in cases]

    def case(self, given: Path, top: Path) -> dict[str, Any]:
        own = self.read(given.with_suffix(".yaml"))

        def words(key: str) -> list[str]:
            return (own if own.node(key) else self.inherited(given.parent, key)).words(key)

        flags = [*self.flags, *words("output_validator_flags"), *words("output_validator_args")]
        try:
            kattis_settings([] if self.has_validator else flags)
        except ValueError as error:
            raise InputError(str(error), hint="Check the validator's flags.", place=display_path(given)) from None
        if not given.with_suffix(".ans").exists():
            raise self.not_generated(given, f"{given.name} has no answer", f"Add {given.stem}.ans.")
        files = {
            f"{key}_file": str(given.with_suffix(end).relative_to(self.folder))
            for key, end in (("input", ".in"), ("answer", ".ans"))
        }
        return {
            "name": str(given.relative_to(top).with_suffix("")),
            **files,
            "args": words("args"),
            "checker_args": flags,
        }

    def name(self, folder: Path) -> str:
        """A group's name, which no other folder has."""
        if folder not in self.names:
            parts = folder.relative_to(self.data).parts
            name = as_name(".".join(parts[1:] or parts))[:55]
            taken = name in self.names.values() or (len(parts) > 1 and name in ("sample", "secret"))
            self.names[folder] = f"{name}.{len(self.names) + 1}" if taken else name
        return self.names[folder]

    def modern(self, secret: Path, has_sample: bool) -> Groups:
        top = self.read(secret / "test_group.yaml")
        inner = [folder for folder in self.subfolders(secret) if (folder / "test_group.yaml").is_file()]
        how = top.get(str, "score_aggregation", default="sum")
        if inner and how == "min":
            raise top.refuse("'score_aggregation: min' over groups", "score_aggregation")
        if inner and how == "sum" and sum(len(self.cases(folder)) for folder in inner) != len(self.cases(secret)):
            raise unsupported("a mix of groups and cases", display_path(secret))
        groups = {}
        for folder in inner if inner and how == "sum" else [secret]:
            own, cases = self.read(folder / "test_group.yaml"), self.cases(folder)
            points = own.get(float | str, "max_score", default=100 if folder == secret else "unbounded")
            mode = own.get(str, "score_aggregation", default="sum" if folder == secret else "pass-fail")
            if isinstance(points, str):
                raise own.refuse("an unbounded score", "max_score")
            if mode not in ("pass-fail", "sum", "min"):
                raise own.refuse(f"'score_aggregation: {mode}'", "score_aggregation")
            worth = {"pass-fail": 0, "sum": points / max(len(cases), 1), "min": points}[mode]
            needed = dict.fromkeys([*top.words("require_pass"), *own.words("require_pass")])
            for name in needed:
                if name != "sample" and self.data / name not in inner:
                    choices = [str(each.relative_to(self.data)) for each in inner]
                    raise unknown_name("group", name, choices, own.root.find("require_pass").place)
            groups[self.name(folder)] = {
                "points": points,
                "scoring": "each" if mode == "sum" else "all",
                "needs": [self.name(self.data / name) for name in needed if has_sample or name != "sample"],
                "cases": [case | {"worth": worth} for case in cases] if self.has_validator else cases,
            }
        total = sum(group["points"] for group in groups.values())
        if top.get(float | str, "max_score", default=total) != total:
            self.remarks += top.note(f"has no effect: the groups add up to {total:g}", "max_score")
        return groups

    def legacy(self, folder: Path) -> tuple[Groups, bool]:
        """The groups under a folder, and whether a failure in it can still leave it accepted."""

        def setting(kind: Any, key: str, default: Any) -> Any:
            return self.inherited(folder, key).get(kind, key, default=default)

        def refuse(what: str, key: str = "grader_flags") -> InputError:
            return self.inherited(folder, key).refuse(what, key)

        flags = self.inherited(folder, "grader_flags").words("grader_flags")
        for flag in set(flags) - set(_GRADER_FLAGS):
            raise refuse(f"the grader flag {flag}")
        for kind, key, usual in (str, "grading", "default"), (float, "reject_score", 0):
            if setting(kind, key, usual) != usual:
                raise refuse(f"'{key}: {setting(kind, key, usual)}'", key)
        mode = [flag for flag in ("sum", *flags) if flag in _SCORE_MODES][-1]
        lenient = not _FORGIVING.isdisjoint(flags)
        breaks = setting(str, "on_reject", "break") == "break"
        inner = [each for each in self.subfolders(folder) if self.cases(each)]
        for empty in set(self.subfolders(folder)) - set(inner):
            if empty.name != "sample" and (empty / "testdata.yaml").is_file():
                raise self.not_generated(empty, f"the group {empty.name} holds no cases", "Add some, or remove it.")
        if not inner:
            cases = self.cases(folder)
            if lenient and mode != "min" and (breaks or mode == "max"):
                raise refuse(f"'{mode}' in a group that forgives failures" + " and yet breaks off at one" * breaks)
            points = setting(float, "accept_score", 1) * (len(cases) if mode == "sum" else 1)
            scoring = "each" if lenient and mode != "min" else "all"
            return {
                self.name(folder): {
                    "points": points,
                    "public": folder.name == "sample",
                    "scoring": scoring,
                    "cases": cases,
                }
            }, lenient
        if any(folder.glob("*.in")):
            raise unsupported("a mix of groups and cases", display_path(folder))
        if mode != "sum" and len(inner) > 1:
            raise refuse(f"'{mode}' over groups")
        return self.join([self.legacy(each) for each in inner], lenient, breaks, folder)

    def join(self, parts: list[tuple[Groups, bool]], lenient: bool, breaks: bool, folder: Path) -> tuple[Groups, bool]:
        """A part's points need the earlier parts if judging breaks off, and all the others if any failure rejects."""
        for index, (groups, _) in enumerate(parts):
            others = parts[:index] * breaks if lenient else parts[:index] + parts[index + 1 :]
            for group in (group for group in groups.values() if group["points"]):
                if any(forgiving for _, forgiving in others):
                    raise unsupported("a group that depends on a partly accepted one", display_path(folder))
                group["needs"] = [*group.get("needs", []), *(name for needed, _ in others for name in needed)]
        joined = {name: group for groups, _ in parts for name, group in groups.items()}
        return joined, lenient or any(forgiving for _, forgiving in parts)
