"""A game: a dialogue between the problem's referee and a confined bot."""

from typing import Any, NoReturn

import msgspec

from judge.execution import messages
from judge.execution.process import Process
from judge.execution.supervisor import Supervisor
from judge.judging.attempt import Attempt, Fault, diagnose, read_reply
from judge.model.errors import JudgeError
from judge.model.jobs import Limits, Played
from judge.model.randomness import Random
from judge.model.signature import Arguments, python_type
from judge.specs.hooks import Hooks


class _Over(BaseException):
    """The bot has lost by a fault. A referee's `except Exception` must not catch it."""


class Game:
    """What `judge_play` gets. See docs/games.md."""

    def __init__(self, options: Arguments, seed: int, process: Process, hooks: Hooks) -> None:
        assert hooks.definition.move
        self.options, self.random = options, Random(seed)
        self.stats: dict[str, float] = {}
        self.loss = ""
        self.record: dict[str, Any] = {}
        self._process, self._hooks = process, hooks
        self._returns = python_type(hooks.definition.move.returns)
        self._unusable: list[messages.Message] = []
        self._forfeit = ""
        self._moves = 0

    def start(self, **arguments: Any) -> None:
        """Have the bot made, with the signature's arguments."""
        self._exchange(arguments)

    def move(self, changes: dict[str, list[tuple[int, int, Any]]] | None = None, /, **arguments: Any) -> Any:
        """The bot's next move. An argument that is left out is as last time, with `changes` to its cells."""
        self._moves += 1
        reply = self._exchange((arguments, changes))
        try:
            return msgspec.convert(reply.value, self._returns)
        except msgspec.ValidationError:
            self._unusable = [reply]
            raise _Over from None

    def forfeit(self, cause: str) -> NoReturn:
        """End the game for an illegal move."""
        self._forfeit = cause
        raise _Over

    def _exchange(self, request: object) -> messages.Value:
        self._hooks.pause_timers()
        reply = self._process.exchange(request)
        self._hooks.resume_timers()
        if self._process.breach or not isinstance(reply, messages.Value):
            self._unusable = [reply] if reply else []
            raise _Over
        return reply


def play(supervisor: Supervisor, hooks: Hooks, options: Arguments, seed: int, limits: Limits) -> tuple[Attempt, Played]:
    """The attempt's answer is the score."""
    assert hooks.definition.move
    with supervisor.start(limits, order="bot") as process:
        game, result, cut_short = Game(options, seed, process, hooks), Attempt(), False
        try:
            result.answer = hooks.play(game)
        except _Over:
            cut_short = True
        process.dismiss()
        result.outcome = outcome = process.finish()
    outcome.unread[:0] = game._unusable
    result.printed = outcome.stdout + outcome.stderr
    if game._forfeit:
        result.fault = Fault("WA", f"illegal move: {game._forfeit}")
    else:
        result.fault = diagnose(outcome, supervisor, hooks, limits)
        if cut_short and not result.fault:
            read_reply(result, game._unusable, hooks.definition.move.returns)
    if result.fault and game._moves:
        result.fault.message = f"move {game._moves:,}: {result.fault.message}"
    try:
        told = {"stats": game.stats, "loss": game.loss, "record": game.record}
        played = msgspec.convert({**told, "slowest_move_ms": round(process.slowest_move * 1000, 2)}, Played)
    except msgspec.ValidationError as error:
        raise JudgeError(f"the referee's report is malformed: {error}") from None
    return result, played
