"""Numbers, levels and times, read as src/base and src/stats read them."""

import math
import re
from datetime import date, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

DECIMAL = re.compile(r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?", re.ASCII)


def to_number(text: str) -> float | None:
    number = float(text) if DECIMAL.fullmatch(text) else math.nan
    return number if math.isfinite(number) else None


MILLISECONDS = {
    name: size
    for names, size in {
        "ns nsec nanos nanoseconds": 1e-6,
        "us \u00b5s \u03bcs usec micros microseconds": 1e-3,
        "ms msec msecs millis millisecond milliseconds": 1,
        "s sec secs second seconds": 1000,
        "m min mins minute minutes": 60_000,
        "h hr hrs hour hours": 3_600_000,
        "d day days": 86_400_000,
    }.items()
    for name in names.split()
}
WITH_UNIT = re.compile(r"([+-]?(?:\d+(?:\.\d*)?|\.\d+)) ?([a-zA-Z\u00b5\u03bc%]+)", re.ASCII)
COMPOUND = re.compile(r"(?:(\d+)d ?)?(?:(\d+)h ?)?(?:(\d+)m ?)?(?:(\d+(?:\.\d+)?)s)?", re.ASCII)
CLOCK = re.compile(r"()(\d+):(\d\d):(\d\d(?:\.\d+)?)", re.ASCII)
SIZE = re.compile(r"([kmgt])(ib|b)?")


def to_quantity(text: str) -> float | None:
    """A number, with a duration in milliseconds and a size in bytes."""
    text = text.strip()
    number = to_number(text)
    if number is not None or not 0 < len(text) <= 400:
        return number
    if simple := WITH_UNIT.fullmatch(text):
        number = _scaled(float(simple[1]), _unit_size(simple[2]))
    elif parts := COMPOUND.fullmatch(text) or CLOCK.fullmatch(text):
        number = sum(_scaled(float(parts[at] or 0), MILLISECONDS[unit]) for at, unit in enumerate("dhms", 1))
    return number if number is not None and math.isfinite(number) else None


def _unit_size(unit: str) -> float:
    lower = unit.lower()
    if duration := MILLISECONDS.get(lower if len(unit) > 1 else unit):
        return duration
    if size := SIZE.fullmatch(lower):
        return math.pow(1000 if size[2] == "b" else 1024, " kmgt".index(size[1]))
    return 1 if lower in ("%", "b", "byte", "bytes") else math.nan


def _scaled(amount: float, size: float) -> float:
    return amount if size == 1 else float(f"{amount * size:.15g}")


RANKS = (
    "TRACE FINEST FINER VERBOSE",
    "DEBUG FINE CONFIG",
    "INFO LOG",
    "NOTICE",
    "WARN",
    "ERROR SEVERE",
    "CRITICAL CRIT",
    "FATAL ALERT EMERG EMERGENCY PANIC",
)
SEVERITIES = {name: rank for rank, names in enumerate(RANKS) for name in names.split()}
SPELLINGS = {
    "WARNING": "WARN",
    "ERR": "ERROR",
    "INFORMATION": "INFO",
    "INFORMATIONAL": "INFO",
    "10": "TRACE",
    "20": "DEBUG",
    "30": "INFO",
    "40": "WARN",
    "50": "ERROR",
    "60": "FATAL",
}


def normal_level(text: str) -> str:
    upper = text.upper()
    return SPELLINGS.get(upper, upper)


def severity(text: str) -> int | None:
    return SEVERITIES.get(normal_level(text))


ISO = re.compile(
    r"(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?)? ?(Z|([+-])(\d\d):?(\d\d)?)?",
    re.ASCII | re.IGNORECASE,
)
EPOCH = re.compile(r"(\d{9,19})(?:\.\d+)?", re.ASCII)
DAY_ZERO = datetime(1970, 1, 1)


def zone_named(name: str) -> tzinfo:
    """Takes minutes ahead of UTC, or a name such as Europe/Berlin."""
    return timezone(timedelta(minutes=int(name))) if re.fullmatch(r"-?\d+", name) else ZoneInfo(name)


def parse_instant(text: str, zone: tzinfo) -> int | None:
    """Epoch milliseconds of an ISO 8601 time, or of an epoch in any unit from seconds to nanoseconds."""
    iso = ISO.fullmatch(text)
    if not iso:
        epoch = EPOCH.fullmatch(text)
        if not epoch:
            return None
        return math.floor(float(text) / math.pow(1000, max(0, math.ceil((len(epoch[1]) - 10) / 3)) - 1) + 1e-4)
    year, month, day, hour, minute, second, fraction, named, sign, hours, minutes = iso.groups("0")
    if int(hour) > 24 or int(minute) > 59 or int(second) > 60:
        return None
    try:
        days = date(int(year), int(month), int(day)).toordinal() - 719_163
        wall = (days * 86_400 + int(hour) * 3600 + int(minute) * 60 + int(second)) * 1000
        wall += int(fraction.ljust(3, "0")[:3])
        if named != "0":
            return wall - (-1 if sign == "-" else 1) * (int(hours) * 60 + int(minutes)) * 60_000
        offset = zone.utcoffset(DAY_ZERO + timedelta(milliseconds=wall)) or timedelta()
    except (ValueError, OverflowError):
        return None
    return wall - int(offset.total_seconds() / 60) * 60_000
