from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

days = int(input())
start = datetime(2024, 3, 5, 12, tzinfo=timezone.utc)
moment = start + timedelta(days=days)
for name in "America/New_York", "Europe/Paris", "Asia/Kolkata":
    print(name, moment.astimezone(ZoneInfo(name)).strftime("%a %d %b %H:%M %Z"))
