"""The names in a Canvas download: NAME[_LATE]_USER_UPLOAD_FILE. Both NAME and FILE may hold numbers of their own."""

import re
import statistics
from typing import NamedTuple

from judge.grading.roster import Roster

PATTERN = re.compile(
    r"(?P<prefix>(?:(?P<early>LATE_)?anon_(?P<anon>[^\W_]+)|(?P<name>[^/]*?)(?P<late>_LATE|_late(?=_\d))?_(?P<id>[1-9]\d*))"
    r"_(?:(?P<attachment>[1-9]\d{0,30})_|(?=(?:text|link)\.html$)))(?P<file>.+)",
    re.DOTALL,
)
_NEXT_NUMBER = re.compile(r"(?:([1-9]\d{0,30})_|(?=(?:text|link)\.html$))(.+)", re.DOTALL)
_SUFFIX = re.compile(r"-(?:(?P<count>\d{1,3})|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})(?=\.[^./]+$|$)")
_MOST_REPEATS = 7  # after which Canvas adds a UUID
_GROUP_DIGITS = 4  # as in team_2026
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


def read_all(matches: list[re.Match[str]], enrolled: Roster[str]) -> list[Reading]:
    """A name that can be read in two ways is read as fits the gradebook, and the rest of the download."""
    choices = [_readings(match) for match in matches]
    evidence = _Evidence([readings[0] for readings in choices if len(readings) == 1], enrolled)
    return [evidence.choose(*readings) if len(readings) > 1 else readings[0] for readings in choices]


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


class _Evidence:
    def __init__(self, certain: list[Reading], enrolled: Roster[str]) -> None:
        self.enrolled = enrolled
        self.known = {(each.name, each.id) for each in certain}
        self.user_digits = [len(each.id) for each in certain]
        self.upload_digits = [len(str(each.attachment)) for each in certain if each.attachment]

    def choose(self, person: Reading, group: Reading) -> Reading:
        """The strongest evidence comes first."""
        if self.enrolled.with_name(person.name) or (person.name, person.id) in self.known:
            return person
        is_person_enrolled = bool(self.enrolled.with_id(person.id))
        is_group_enrolled = bool(self.enrolled.with_id(group.id))
        if (group.name, group.id) in self.known or (is_group_enrolled and not is_person_enrolled):
            return group
        # Canvas has many more uploads than users, and a group's own number is small.
        is_impossible = len(person.id) > _GROUP_DIGITS or 0 < group.attachment < person.attachment
        if is_impossible or self._misfit(person) < self._misfit(group):
            return person
        if len(person.id) < len(group.id) and (_GROUP_WORD.search(person.name) or not group.attachment):
            return group
        if is_person_enrolled and not is_group_enrolled:
            return person
        if self._misfit(group) < self._misfit(person) and len(person.id) < _GROUP_DIGITS:
            return group
        doubt = f"its name can be read as user {person.id}'s, or as the group {group.name}'s under user {group.id}"
        return person._replace(doubt=doubt)

    def _misfit(self, reading: Reading) -> float:
        """By how many digits its numbers differ from those of the names that are certain."""
        numbers = (reading.id, self.user_digits), (reading.attachment, self.upload_digits)
        return sum(abs(len(str(own)) - statistics.median(usual)) for own, usual in numbers if own and usual)
