"""The preparer's loop: whatever file has changed is read again."""

import sys
import time
from pathlib import Path
from typing import NoReturn

from django.db import transaction

from judge.extensions import Extensions
from judge.grading.class_run import new_seed
from judge.grading.course import CourseFile, ListedAssignment, find_course_file, read_course
from judge.grading.enrolment import read_rosters
from judge.model.errors import InputError
from judge.model.text import printable
from judge.site.course.bundles import has_bundle
from judge.site.course.people import follow_roster
from judge.site.folder import SiteFolder
from judge.site.models import Assignment, Course
from judge.site.preparer.comparing import compare_if_asked
from judge.site.preparer.editions import NO_GOOD_VERSION, load_edition
from judge.site.preparer.stamps import Stamp, stamp_of
from judge.site.startup import url_in_force

_LEAST_REST_SECONDS = 0.5
_REST_PER_SECOND_OF_LOOKING = 50  # so that a large course costs 2% of a core


def main() -> NoReturn:
    preparer = Preparer(SiteFolder.current())
    preparer.catch_up()
    Course.objects.update(is_ready=True)
    while True:
        time.sleep(max(_LEAST_REST_SECONDS, _REST_PER_SECOND_OF_LOOKING * preparer.seconds_of_looking))
        preparer.catch_up()


class Preparer:
    """It runs in the course's folder, so that messages name files from there."""

    def __init__(self, folder: SiteFolder) -> None:
        self.folder = folder
        self.extensions = Extensions(_say)
        self.course_stamp: Stamp | None = None
        self.timezone = Course.objects.get().timezone
        listed = Assignment.objects.filter(is_listed=True).order_by("position")
        self.assignments = [ListedAssignment(row.name, row.file, "") for row in listed]
        self.stamps: dict[str, Stamp] = {}
        self.outdated: set[str] = set()
        self.seconds_of_looking = 0.0

    def catch_up(self) -> None:
        self.seconds_of_looking = 0
        if not self._is_current(self.course_stamp):
            self._load_course()
        self._notice_cache_losses()
        for listed in self.assignments:
            if listed.name in self.outdated or not self._is_current(self.stamps.get(listed.name)):
                self._load_assignment(listed)
        compare_if_asked(self.folder, self.extensions)

    def _notice_cache_losses(self) -> None:
        """As when the site's cache has been deleted."""
        cache = self.folder.cache()
        for row in Assignment.objects.filter(is_listed=True, revision__gt=0):
            if not has_bundle(cache, row.version) and not row.trouble.endswith(NO_GOOD_VERSION):
                self.outdated.add(row.name)
            if row.kit and not cache.has(row.kit) and not row.trouble:
                self.outdated.add(row.name)

    def _is_current(self, stamp: Stamp | None) -> bool:
        started = time.process_time()
        is_current = stamp is not None and stamp.is_current()
        self.seconds_of_looking += time.process_time() - started
        return is_current

    def _load_course(self) -> None:
        started_ns = time.time_ns()
        try:
            course = read_course(Path())
            paths = [find_course_file(Path()), *course.rosters]
            with self.folder.lock("setup"):
                follow_roster(read_rosters(course.rosters))
        except InputError as error:
            paths = [self.folder.course, *(self.course_stamp.paths if self.course_stamp else [])]
            trouble = printable(str(error))
            if Course.objects.exclude(trouble=trouble).update(trouble=trouble):
                _say(f"{trouble} The site goes on as it was.")
        else:
            _follow_course(course)
            self.timezone = course.timezone
            self.assignments = course.assignments
            self.outdated = {listed.name for listed in course.assignments}  # their names may now mean other people
        self.course_stamp = stamp_of(paths, self.folder.root, started_ns)

    def _load_assignment(self, listed: ListedAssignment) -> None:
        before = Assignment.objects.get(name=listed.name)
        last_stamp = self.stamps.get(listed.name)
        self.stamps[listed.name] = load_edition(self.folder, self.extensions, listed, self.timezone, last_stamp)
        self.outdated.discard(listed.name)
        after = Assignment.objects.get(name=listed.name)
        if after.trouble and (last_stamp is None or after.trouble != before.trouble):
            outcome = "students keep its last good version" if after.revision else "students do not see it"
            _say(f"{listed.name} is broken, so {outcome}: {after.trouble}")
        for warning in after.warnings:
            if warning not in before.warnings:
                _say(f"{listed.name}: {warning}")


@transaction.atomic
def _follow_course(course: CourseFile) -> None:
    warnings = list(course.warnings)
    if course.url != url_in_force():
        warnings.append("the course's 'url' has changed, which takes effect when 'judge serve' is started again")
    Course.objects.update(title=printable(course.title), timezone=course.timezone, trouble="", warnings=warnings)
    Assignment.objects.exclude(name__in=[listed.name for listed in course.assignments]).update(is_listed=False)
    for position, listed in enumerate(course.assignments):
        fields = {"position": position, "is_listed": True, "file": listed.file}
        if not Assignment.objects.filter(name=listed.name).update(**fields):
            Assignment.objects.create(name=listed.name, seed=new_seed(), **fields)


def _say(notice: str) -> None:
    print(f"judge: {printable(notice)}", file=sys.stderr, flush=True)
