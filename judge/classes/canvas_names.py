"""The names in a Canvas download: NAME[_LATE]_USER_UPLOAD_FILE. Both NAME and FILE may hold numbers of their own."""

import re
import statistics
from collections.abc import Mapping
from typing import NamedTuple

from judge.classes.roster import name_keys

PATTERN = re.compile(
    r"(?P<prefix>(?:(?P<early>LATE_)?anon_(?P<anon>[^\W_]+)|(?P<name>[^/]*?)(?P<late>_LATE|_late(?=_\d))?_(?P<id>[1-9]\d*))"
    r"_(?:(?P<attachment>[1-9]\d{0,30})_|(?=(?:text|link)\.html$)))(?P<file>.+)",
    re.DOTALL,
)
_NEXT_NUMBER = re.compile(r"(?:([1-9]\d{0,30})_|(?=(?:text|link)\.html$))(.+)", re.DOTALL)
_SUFFIX = re.compile(r"-(?:(?P<count>\d{1,3})|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})(?=\.[^./]+$|$)")
_MOST_REPEATS = 7  # after which Canvas adds a UUID
_GROUP_WORD = re.compile(r"team|gr(ou|u)p|[eé]quip|pair|squad|section|lab\b")


class Reading(NamedTuple):
    name: str
    id: str
    late: bool
    attachment: int  # 0 for a text entry
    file: str
    doubt: str = ""
    prefix: str = ""  # of the name under which Canvas takes feedback back


def names_of(file: str) -> tuple[str, str]:
    """The name that its student most likely gave a file, and another that is possible, if there is one."""
    suffix = _SUFFIX.search(file)
    if not suffix:
        return file, ""
    bare = file[: suffix.start()] + file[suffix.end() :]
    if not suffix["count"]:
        return bare, ""
    is_a_repeat = suffix["count"][0] != "0" and int(suffix["count"]) <= _MOST_REPEATS
    return (bare, file) if is_a_repeat else (file, bare)


def read_all(matches: list[re.Match[str]], enrolled: Mapping[str, str]) -> list[Reading]:
    """A name that can be read in two ways is read as fits the gradebook, and the rest of the download."""
    choices = [_readings(match) for match in matches]
    certain = [readings[0] for readings in choices if len(readings) == 1]
    uploads = [len(str(each.attachment)) for each in certain if each.attachment]
    users = [len(each.id) for each in certain] or [len(number) for number in enrolled]

    def evidence(reading: Reading) -> tuple[object, ...]:
        """The strongest comes first."""
        is_named = bool(name_keys(enrolled.get(reading.id, "")) & name_keys(reading.name))
        is_known = any((reading.name, reading.id) == (other.name, other.id) for other in certain)
        misfit = _misfit(str(reading.attachment), uploads) if reading.attachment else 0
        return is_named, is_known, reading.id in enrolled, -misfit - _misfit(reading.id, users)

    return [_choose(readings, list(map(evidence, readings))) if readings[1:] else readings[0] for readings in choices]


def _readings(match: re.Match[str]) -> list[Reading]:
    """As a person's; and then, if it can be, as that of a group whose name ends in a number."""
    number = match["id"] or match["anon"]
    name = match["name"] or f"anonymous {number}"
    late = bool(match["late"] or match["early"])
    prefix = match["prefix"] if match["attachment"] else ""
    plain = Reading(name, number, late, int(match["attachment"] or 0), match["file"], prefix=prefix)
    following = _NEXT_NUMBER.fullmatch(match["file"])
    if late or match["anon"] or not (match["attachment"] and following):
        return [plain]
    upload, file = following.groups()
    prefix = f"{prefix}{upload}_" if upload else ""
    return [plain, Reading(f"{name}_{number}", match["attachment"], False, int(upload or 0), file, prefix=prefix)]


def _misfit(number: str, usual_lengths: list[int]) -> float:
    return abs(len(number) - statistics.median(usual_lengths)) if usual_lengths else 0


def _choose(readings: list[Reading], evidence: list[tuple[object, ...]]) -> Reading:
    person, group = readings
    if evidence[0] != evidence[1]:
        return readings[evidence.index(max(evidence))]
    # Canvas has many more uploads than users, and a group's own number is small.
    if group.attachment and group.attachment < person.attachment:
        return person
    if len(person.id) < len(group.id) and (_GROUP_WORD.search(person.name) or not group.attachment):
        return group
    doubt = f"its name can be read as user {person.id}'s, or as that of the group {group.name} under user {group.id}"
    return person._replace(doubt=doubt)
