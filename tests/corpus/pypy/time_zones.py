#!/usr/bin/env pypy3
from datetime import datetime, timezone
from zoneinfo import ZoneInfo

moment = datetime(2024, int(input()), 1, 12, tzinfo=timezone.utc)
for name in "America/Chicago", "Australia/Sydney":
    local = moment.astimezone(ZoneInfo(name))
    print(local.isoformat(), local.strftime("%A %Z"))
