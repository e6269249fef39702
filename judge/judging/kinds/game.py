"""Game: a bot plays seeded games against the problem's referee. A game's options are its case's arguments."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

import msgspec
from msgspec import structs

from judge.execution.drivers.python import STARTER_BODY
from judge.judging.kinds.base import SAVED_GROUP, FileWriter, FoundFailure, Kind, Refusal, SavedCase
from judge.judging.trials.attempt import Attempt, CaseRun
from judge.judging.trials.misfits import misfit
from judge.model.cases import Call, Case
from judge.model.definition import Definition
from judge.model.drawing import Drawing
from judge.model.errors import InputError
from judge.model.files import display_path
from judge.model.jobs import RecordedGame
from judge.model.results import Evidence
from judge.model.saved_game import SavedGame, file_stem, read_saved_game
from judge.model.signature import Arguments, Interface
from judge.specs.games import choose_options, seeded_games
from judge.specs.groups import GroupReader
from judge.specs.hooks import Hooks
from judge.specs.nodes import Node
from judge.specs.outline import Outline
from judge.specs.problem import Group, Problem
from judge.specs.schema import OptionSpec, Spec
from judge.specs.signatures import check_bot_maker, check_move
from judge.specs.textform import FLOAT


class GameKind(Kind):
    name = "game"
    precedence = 4
    unit = "game"
    program_task = "plays line by line"
    usual_size = 480
    has_answers = False
    is_dialogue = True
    refusals: ClassVar[Mapping[str, Refusal]] = {
        "solve": Refusal("is a game, and has no single answer", "Use run or arena."),
        "scale": Refusal(
            "is a dialogue, whose length does not follow from its size",
            "'judge arena' gives a bot's CPU time on any board.",
        ),
    }

    def fits(self, spec: Spec) -> bool:
        return spec.game is not None

    def check_spec(self, spec: Spec, root: Node) -> None:
        assert spec.game
        node = root.find("game")
        if not spec.signature:
            raise node.error("a game needs a signature", "It names the function that makes a bot.")
        check_bot_maker(spec.signature, root.find("signature"))
        check_move(spec.game.move, node.find("move"))
        for name in spec.game.options:
            if not (name.isidentifier() and name.islower()):
                raise node.find("options", name).error(f"{name!r} cannot be an option", "Use lower case and _.")
        choose_options(spec.game.options, {}, node.find("options").place)

    def check_code(self, problem: Problem, outline: Outline) -> None:
        if "judge_play" not in outline.hooks:
            raise problem.spec.find("game").error("the game has no referee", "Define judge_play in problem.py.")

    def read_group(self, reader: GroupReader, name: str) -> Group:
        assert reader.spec.game
        group = reader.spec.groups[name]
        node = reader.node(name)
        reader.refuse_keys(name, ("cases", "generate", "scoring"), "A game's groups have games, options and a ladder.")
        if not group.games:
            raise node.error(f"the group '{name}' has no games", "Add 'games: 100'.")
        reader.count_cases(group.games, node.find("games"))
        ladder = _read_ladder(group.ladder, node)
        place = node.find("options").place
        options = choose_options(reader.spec.game.options, group.options, place)
        return Group(
            name=name,
            kind=self.name,
            points=group.points,
            public=group.public,
            scoring="games",
            cases=seeded_games(reader.seed, reader.spec.name, name, options, range(1, group.games + 1), place),
            needs=group.needs,
            ladder=ladder,
        )

    def interface(self, definition: Definition) -> Interface:
        return definition.interface

    def run(self, run: CaseRun) -> Attempt:
        from judge.judging.trials.referee import play  # every kind is imported at start-up, and few need this

        survey = run.runner.survey
        if not (run.runner.language or survey.plugin or survey.reads_input):
            interface = run.definition.interface
            return Attempt(fault=misfit(f"there is no {' or '.join(interface.entry_points)}", survey, interface))
        return play(run)

    def generate(self, hooks: Hooks, generator: Call, seed: int) -> Arguments:
        return hooks.definition.options | hooks.generate_options(generator, seed)

    def write_input(self, hooks: Hooks, arguments: Arguments) -> str:
        return ""  # the referee writes each turn as it comes

    def read_input(self, hooks: Hooks, text: str) -> Arguments:
        raise InputError("a game has no input that can be typed")

    def draw(self, hooks: Hooks, evidence: Evidence) -> list[Drawing]:
        if not evidence.record:
            return []
        return list(hooks.draw_game(evidence.arguments, evidence.record, grids=True))

    def save_failure(self, hooks: Hooks, failure: FoundFailure, folder: Path) -> Path | None:
        if not failure.result.played:
            return None
        bot = Path(failure.solution).name
        case = structs.replace(failure.case, arguments=failure.evidence.arguments)
        recorded = RecordedGame(failure.result, failure.evidence.record)
        return SavedGame.of(hooks.definition.name, bot, failure.seed, case, recorded).write(folder, file_stem(bot))

    def read_saved(self, hooks: Hooks, path: Path, options: Mapping[str, OptionSpec]) -> SavedCase:
        place = display_path(path)
        problem = hooks.definition.name
        game, notices = read_saved_game(path)
        if game.problem != problem:
            notices.append(f"{place} is a game of {game.problem}, and is played here as one of {problem}")
        chosen = choose_options(options, game.options, place)
        try:
            hooks.validate(chosen)
        except InputError as error:
            raise error.at(place) from None
        case = Case(f"{SAVED_GROUP}/{place}", SAVED_GROUP, chosen, seed=game.layout_seed, strict=game.strict)
        return SavedCase(case, notices)

    def python_starter(self, definition: Definition) -> str:
        assert definition.move
        signature = definition.signature
        parameters = ", ".join(f"{name}: {written_type}" for name, written_type in signature.arguments.items())
        assignments = [f"        self.{name} = {name}" for name in signature.arguments]
        lines = [
            f"class {signature.returns}:",
            f"    def __init__(self, {parameters}) -> None:",
            *(assignments or ["        pass"]),
            "",
            f"    {definition.move.as_method()}:",
            f"        {STARTER_BODY}\n\n",
            f"{signature}:",
            f"    return {signature.returns}({', '.join(signature.arguments)})",
        ]
        return "\n".join(lines)

    def kit_keys(self, problem: Problem) -> dict[str, Any]:
        game = {"move": problem.definition.move, "options": problem.options}
        return {"signature": msgspec.to_builtins(problem.definition.signature), "game": msgspec.to_builtins(game)}

    def kit_group_keys(self, group: Group, write_files: FileWriter) -> dict[str, Any]:
        return {"games": len(group.cases), "options": group.cases[0].arguments, "ladder": group.ladder}


def _read_ladder(written: Mapping[str, float], group_node: Node) -> dict[float, float]:
    ladder = {}
    for rate, share in written.items():
        if not (FLOAT.fullmatch(rate) and 0 <= float(rate) <= 1):
            raise group_node.find("ladder", rate).error(f"{rate!r} is not a win rate", "Write it like 0.4.")
        ladder[float(rate)] = share
    return dict(sorted(ladder.items()))


KIND = GameKind()
