"""The hooks through which trusted code extends the judge. The built-ins use them too."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

import pluggy

from judge.model.errors import InputError, closest_name
from judge.model.language import Language
from judge.model.signature import Arguments

hookspec = pluggy.HookspecMarker("judge")


class ExtensionHooks:
    """For installed packages, named in the entry-point group `judge.extensions`."""

    @hookspec
    def judge_problems(self) -> Iterable[Path] | None:
        """Problem folders, each known by its folder's name."""

    @hookspec
    def judge_solution_folders(self) -> Iterable[Path] | None:
        """Folders that hold solutions as `PROBLEM/NAME`."""

    @hookspec
    def judge_load_spec(self, folder: Path) -> object:
        """The spec of a folder in another format, as plain data; None if it is not yours."""

    @hookspec
    def judge_languages(self) -> Iterable[Language] | None:
        """Languages in which programs may be written."""

    @hookspec
    def judge_reports(self) -> Mapping[str, Callable[[dict[str, Any]], str]] | None:
        """Formats for `--report NAME`: each turns what `--json` would print into text."""

    @hookspec
    def judge_commands(self) -> Iterable[Any] | None:
        """More commands, as `click.Command`s."""


class SharedHooks:
    """For an extension, or for a problem's own `problem.py`."""

    @hookspec
    def judge_checkers(self) -> Mapping[str, Callable[..., str | None]] | None:
        """Checkers by name: `check(arguments, expected, actual, **parameters)` gives None, or what is wrong."""


class ProblemHooks:
    """For a problem's own `problem.py`. They serve that problem alone."""

    @hookspec
    def judge_generators(self) -> Mapping[str, Callable[..., Arguments]] | None:
        """Generators by name: `generate(random, **parameters)` gives the arguments by name."""

    @hookspec
    def judge_validate(self, arguments: Arguments) -> None:
        """Raise `judge.InputError` unless this input is allowed."""

    @hookspec
    def judge_read_input(self, text: str) -> Arguments | None:
        """Parse the input's text form, in place of the default."""

    @hookspec
    def judge_write_input(self, arguments: Arguments) -> str | None:
        """Write the input's text form, in place of the default."""

    @hookspec
    def judge_shrink(self, arguments: Arguments) -> Iterable[Arguments] | None:
        """Smaller inputs to try in place of a failing one. They need not be valid."""

    @hookspec
    def judge_draw_case(self, arguments: Arguments, expected: Any, actual: Any) -> dict[str, Any] | None:
        """A failing case as `cells`, `marks` and a `legend`. An answer that there is none of is None."""

    @hookspec
    def judge_play(self, game: Any) -> float | None:
        """Referee one game, and return its score: 1 for a win, 0 for a loss."""

    @hookspec
    def judge_write_turn(self, arguments: Arguments, changes: dict[str, Any] | None) -> str | None:
        """What a bot that is a program reads for `game.start` (`changes` is None) or a `game.move`."""

    @hookspec
    def judge_draw_game(self, options: dict[str, str], record: dict[str, Any], grids: bool) -> Iterable[Any] | None:
        """A picture of each move of a saved game: a text, or if `grids`, perhaps a grid as from `judge_draw_case`."""


def plugin_manager(*hookspecs: type) -> pluggy.PluginManager:
    manager = pluggy.PluginManager("judge")
    for group in hookspecs:
        manager.add_hookspecs(group)
    return manager


def register(manager: pluggy.PluginManager, plugin: object, name: str) -> None:
    """Register a plugin whole or not at all. Raises ValueError if a hook is unknown or ill-fitting."""
    known_hooks = [hook for hook, caller in vars(manager.hook).items() if caller.has_spec()]
    for hook in known_hooks:
        if hasattr(plugin, hook) and manager.parse_hookimpl_opts(plugin, hook) is None:
            raise ValueError(f"{hook} lacks @hookimpl")
    try:
        manager.register(plugin, name)
        for caller in manager.get_hookcallers(plugin) or ():
            _check_hook_name(caller.name, known_hooks)
    except (ValueError, pluggy.PluginValidationError) as error:
        if manager.is_registered(plugin):
            manager.unregister(plugin)
        one_line = " ".join(str(error).split())
        raise ValueError(one_line) from None


def _check_hook_name(hook: str, known_hooks: list[str]) -> None:
    if hook in known_hooks:
        return
    if suggestion := closest_name(hook, known_hooks):
        raise ValueError(f"unknown hook {hook} (is it {suggestion}?)")
    raise ValueError(f"unknown hook {hook}")


def _built_ins_first(entry_point: EntryPoint) -> tuple[bool, str]:
    is_built_in = entry_point.value.startswith("judge.")
    return not is_built_in, entry_point.name


def _unchanged(answer: Any) -> Any:
    return answer


class Extensions:
    """The installed extensions. One that is broken is reported and passed over."""

    def __init__(self, notify: Callable[[str], None] = lambda notice: None) -> None:
        self.notify = notify
        self.manager = plugin_manager(ExtensionHooks, SharedHooks)
        self.broken: dict[str, str] = {}  # what went wrong, by the extension's name
        self.installed = entry_points()
        for entry_point in sorted(self.installed.select(group="judge.extensions"), key=_built_ins_first):
            try:
                register(self.manager, entry_point.load(), entry_point.name)
            except (Exception, SystemExit) as error:
                self._report_broken(entry_point.name, "is not loaded", error)

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self.manager.list_name_plugin()]

    @cached_property
    def languages(self) -> dict[str, Language]:
        """By name. A later extension's language replaces an earlier one of that name."""
        languages: dict[str, Language] = {}
        for by_name in self.collect("judge_languages", lambda answer: {language.name: language for language in answer}):
            languages.update(by_name)
        return languages

    def paths(self, hook: str) -> list[Path]:
        """The real paths from every extension's answer to a hook."""
        answers = self.collect(hook, lambda answer: [Path(os.path.realpath(path)) for path in answer])
        return [path for paths in answers for path in paths]

    def named(self, hook: str) -> dict[str, Any]:
        """The mappings with which the extensions answer a hook, merged."""
        merged: dict[str, Any] = {}
        for answer in self.collect(hook, dict):
            merged.update(answer)
        return merged

    def collect(self, hook: str, shape: Callable[[Any], Any] = _unchanged) -> list[Any]:
        """Every extension's answer to a hook, passed through `shape`. An error there is the extension's too."""
        return list(self._answers(hook, self._implementations(hook), shape, {}))

    def first(self, hook: str, **arguments: Any) -> Any:
        """The first answer, or None. The built-ins are asked last."""
        answers = self._answers(hook, reversed(self._implementations(hook)), _unchanged, arguments)
        return next(answers, None)

    def _implementations(self, hook: str) -> list[pluggy.HookImpl]:
        caller: pluggy.HookCaller = getattr(self.manager.hook, hook)
        return caller.get_hookimpls()

    def _answers(
        self, hook: str, implementations: Iterable[pluggy.HookImpl], shape: Callable[[Any], Any], arguments: Arguments
    ) -> Iterator[Any]:
        """Each is called by itself, and not through pluggy, so that one that fails does not stop the others."""
        for implementation in implementations:
            try:
                answer = implementation.function(*(arguments[name] for name in implementation.argnames))
                if answer is not None:
                    yield shape(answer)
            except InputError:
                raise
            except (Exception, SystemExit) as error:
                self._report_broken(implementation.plugin_name, f"failed in {hook}", error)

    def _report_broken(self, name: str, failure: str, error: BaseException) -> None:
        message = f"the extension '{name}' {failure}: {type(error).__name__}: {error}"
        self.broken[name] = message
        self.notify(message)
