import calendar
import os
import time
from datetime import datetime

month = int(input())
print(calendar.month(2024, month))
print(datetime.strptime(f"2024-{month}-15", "%Y-%m-%d").strftime("%A %j"))
os.environ["TZ"] = "Asia/Tokyo"
time.tzset()
print(time.strftime("%Y-%m-%d %H:%M %Z", time.localtime(1_700_000_000)))
