"""A game: a dialogue between the problem's referee and a confined bot."""

import contextlib
from abc import ABC, abstractmethod
from typing import Any, NoReturn

import msgspec

from judge.execution import messages
from judge.execution.inside import wire
from judge.execution.process import Process
from judge.execution.runners import Runner
from judge.judging.attempt import Attempt, read_output, read_reply
from judge.judging.faults import Fault, diagnose
from judge.model.errors import JudgeError
from judge.model.limits import Limits
from judge.model.randomness import Random
from judge.model.results import Played
from judge.model.signature import Arguments, python_type
from judge.specs.hooks import Hooks

Changes = dict[str, list[tuple[int, int, Any]]]


class _Over(BaseException):
    """The bot has lost by a fault. A referee's `except Exception` must not catch it."""


class _Bot(ABC):
    """The referee's line to a bot. `result` takes the blame for a reply that is of no use."""

    def __init__(self, process: Process, hooks: Hooks, result: Attempt) -> None:
        assert hooks.definition.move
        self.process, self.hooks, self.result = process, hooks, result
        self.returns = hooks.definition.move.returns

    @abstractmethod
    def start(self, arguments: Arguments) -> None: ...

    @abstractmethod
    def move(self, arguments: Arguments, changes: Changes) -> Any: ...

    @abstractmethod
    def dismiss(self) -> bool:
        """Returns whether the way in which the bot then ends means nothing."""


class _Plugin(_Bot):
    """Talks to a bot through calls."""

    def start(self, arguments: Arguments) -> None:
        self._call(arguments)

    def move(self, arguments: Arguments, changes: Changes) -> Any:
        reply = self._call((arguments, changes))
        try:
            return msgspec.convert(reply.value, python_type(self.returns))
        except msgspec.ValidationError:
            read_reply(self.result, [reply], self.returns)
            raise _Over from None

    def _call(self, request: object) -> messages.Value:
        reply = self.process.exchange(wire.pack(request), self.process.receive)
        if self.process.breach or not isinstance(reply, messages.Value):
            replies = [reply] if reply else []
            self.process.inbox.extendleft(replies)
            read_reply(self.result, replies, self.returns)
            raise _Over
        return reply

    def dismiss(self) -> bool:
        self.process.send(None)
        return False


class _Program(_Bot):
    """Talks to a bot in lines, on its stdin and stdout."""

    cut_short = False

    def start(self, arguments: Arguments) -> None:
        self.process.feed(self.hooks.write_turn(arguments, None).encode())

    def move(self, arguments: Arguments, changes: Changes) -> Any:
        line = self.process.exchange(self.hooks.write_turn(arguments, changes).encode(), self.process.read_line)
        if line is None or self.process.breach:
            self.result.fault, self.cut_short = Fault("RTE", "it ended before the game did"), True
        else:
            read_output(self.result, line.decode(errors="surrogateescape"), self.returns)
        if self.result.fault:
            raise _Over
        return self.result.answer

    def dismiss(self) -> bool:
        # Many programs loop or crash at the end of their input, and that should not cost them a game.
        self.process.dismiss()
        return not self.cut_short


class Game:
    """What `judge_play` gets. See docs/games.md."""

    def __init__(self, options: Arguments, seed: int, bot: _Bot, strict: bool) -> None:
        self.options, self.random = options, Random(seed)
        self.stats: dict[str, float] = {}
        self.loss = ""
        self.record: dict[str, Any] = {}
        self._bot, self._moves, self._strict = bot, 0, strict

    def start(self, **arguments: Any) -> None:
        """Have the bot made, with the signature's arguments."""
        self._bot.start(arguments)

    def move(self, changes: Changes | None = None, /, **arguments: Any) -> Any:
        """The bot's next move. An argument that is left out is as last time, with `changes` to its cells."""
        self._moves += 1
        return self._bot.move(arguments, changes or {})

    def forfeit(self, cause: str) -> NoReturn:
        """End the game for an illegal move."""
        self._bot.result.fault = Fault("WA", f"illegal move: {cause}")
        raise _Over

    def blunder(self, cause: str) -> None:
        """Note a move that is legal but plainly bad. It ends the game only under `judge stress`."""
        if self._strict:
            self._bot.result.fault = Fault("WA", cause)
            raise _Over


def play(runner: Runner, hooks: Hooks, options: Arguments, seed: int, limits: Limits, strict: bool) -> Attempt:
    result, plugin = Attempt(), runner.survey.plugin
    with runner.start(limits, None if plugin else "dialogue") as process:
        bot = _Plugin(process, hooks, result) if plugin else _Program(process, hooks, result)
        game = Game(options, seed, bot, strict)
        with contextlib.suppress(_Over):
            result.score = hooks.play(game, lambda: process.steps)
        ending_is_moot = bot.dismiss()
        result.outcome = outcome = process.finish()
    if ending_is_moot:
        outcome.status, outcome.unread = 0, []
    result.printed = outcome.stdout * plugin + outcome.stderr
    result.fault = diagnose(outcome, runner, hooks.definition, limits) or result.fault
    if result.fault and game._moves:
        result.fault.message = f"move {game._moves:,}: {result.fault.message}"
    try:
        told = {"stats": game.stats, "loss": game.loss, "record": game.record}
        result.played = msgspec.convert(
            {**told, "slowest_move_ms": round(process.meter.slowest_move * 1000, 2)}, Played
        )
    except msgspec.ValidationError as error:
        raise JudgeError(f"the referee's report is malformed: {error}") from None
    return result
