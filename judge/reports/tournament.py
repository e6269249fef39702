"""The results of `judge arena --class` for the instructor, as text, as a table and as data."""

from pathlib import Path
from typing import Any

from judge.judging.ranking import Rank
from judge.judging.statistics import wilson
from judge.model.files import display_path
from judge.model.tables import as_csv
from judge.model.text import clip, count_of, printable
from judge.reports import arena as arena_report
from judge.reports.arena import BotData
from judge.reports.grades import student_label
from judge.reports.terminal import heading, section, table
from judge.workflows.tournament import TRIAL_GAMES, Player, Tournament
from judge.workflows.tournament_entries import Entry

RANGE_MEANING = (
    "A rank's range holds, with 95% confidence, the rank that endless games would give. "
    "Where ranges overlap, the order may be luck."
)


def page_of(entry: Entry) -> str:
    return f"feedback/{entry.file_stem}.html"


def label(player: Player) -> str:
    return student_label(player.entry.student) if player.entry else printable(clip(player.name, 60))


def rank_range(rank: Rank) -> str:
    return f"{rank.best:,}" if rank.best == rank.worst else f"{rank.best:,} to {rank.worst:,}"


def games_and_options(tournament: Tournament) -> str:
    """Without the seed, which is private."""
    return count_of(len(tournament.match.numbers), "game") + " each" + arena_report.options_of(tournament.match)


def forfeit_note(player: Player) -> str:
    if not player.forfeited:
        return ""
    return f"ran out of time in each of its first {TRIAL_GAMES} games, and forfeits the other {player.forfeited:,}"


def faults_cell(player: Player) -> str:
    return ", ".join(f"{count:,} {verdict}" for verdict, count in sorted(player.standing.faults.items()))


def notes_on(player: Player) -> list[str]:
    """Why a person should look."""
    notes = list(player.entry.notes) if player.entry else []
    fault = player.standing.first_fault
    if player.forfeited:
        notes.append(forfeit_note(player))
    elif fault and player.standing.faults.total() == len(player.standing.won):
        notes.append(f"no game ended without a fault; the first is {fault.verdict}: {clip(fault.message, 120)}")
    return notes


def bots_data(tournament: Tournament) -> list[BotData]:
    """As in any arena, and with each bot's student and rank."""
    bots = arena_report.as_data([player.standing for player in tournament.players], command=None)
    for bot, player in zip(bots, tournament.players, strict=True):
        entry = player.entry
        bot["id"] = entry.student.id if entry else None
        bot["file"] = entry.file if entry else None
        bot["page"] = page_of(entry) if entry else None
        bot["rank"] = player.rank.place
        bot["rank_range"] = [player.rank.best, player.rank.worst]
        bot["forfeited"] = player.forfeited
        bot["cpu_ms_per_game"] = _cpu_ms_per_game(player)
        bot["review"] = notes_on(player)
    return bots


def _cpu_ms_per_game(player: Player) -> float:
    return player.standing.cpu_ms / (len(player.standing.won) - player.forfeited)


def as_data(tournament: Tournament) -> dict[str, Any]:
    not_entered = [
        {"id": entry.student.id, "name": entry.student.name, "reason": reason, "page": page_of(entry)}
        for entry, reason, _ in tournament.absentees
    ]
    return {"bots": bots_data(tournament), "not_entered": not_entered}


def as_table(tournament: Tournament) -> bytes:
    rows: list[list[object]] = [["rank", "best_rank", "worst_rank", "id", "name", "wins", "games", "faults", "review"]]
    for player in tournament.players:
        standing = player.standing
        student_id = player.entry.student.id if player.entry else ""
        counts = [sum(standing.won), len(standing.won), standing.faults.total()]
        rows.append([*player.rank, student_id, player.name, *counts, "; ".join(notes_on(player))])
    for entry, reason, _ in tournament.absentees:
        rows.append(["", "", "", entry.student.id, entry.student.name, "", "", "", reason])
    return as_csv(rows)


def as_text(tournament: Tournament, out: Path) -> str:
    title = f"{tournament.match.problem.name}: {count_of(len(tournament.players), 'bot')}, "
    blocks = [f"{heading(title + games_and_options(tournament))}\n{_rank_table(tournament)}\n{RANGE_MEANING}"]
    noted = [player for player in tournament.players if notes_on(player)]
    if lines := [f"{label(player)}: {_one_line('; '.join(notes_on(player)))}" for player in noted]:
        blocks.append(section("Needs a human look", lines))
    if lines := [f"{student_label(entry.student)}: {_one_line(reason)}" for entry, reason, _ in tournament.absentees]:
        blocks.append(section("Not entered", lines))
    blocks.append(f"In {printable(display_path(out))}: index.html, ranks.csv, feedback/ and feedback.zip.")
    return "\n\n".join(blocks)


def _one_line(text: str) -> str:
    return printable(clip(text, 300)).replace("\n", " ")


def _rank_table(tournament: Tournament) -> str:
    games = len(tournament.match.numbers)
    rows = []
    for player in tournament.players:
        wins = sum(player.standing.won)
        low, high = wilson(wins, games)
        row = [f"{player.rank.place:,}", rank_range(player.rank), label(player)]
        row += [f"{wins / games:.1%}", f"{100 * low:.1f} to {100 * high:.1f}"]
        row += [f"{_cpu_ms_per_game(player):,.1f} ms", faults_cell(player)]
        rows.append(row)
    headers = ["rank", "range", "bot", "win rate", "95% interval", "CPU/game", "faults"]
    return table(headers, rows, right=["rank", "range", "win rate", "95% interval", "CPU/game"])
