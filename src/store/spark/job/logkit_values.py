"""Numbers, levels and times, read as src/reading reads them."""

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
NAMED_UNIT = re.compile(r"(?:^|[_.-]|(?<=[a-z])(?=[A-Z]))([A-Z]?[a-z]+|[A-Z]+)$")
WHOLE_NUMBER = re.compile(r'"?(-?(?:0|[1-9]\d*))(?:\.0+)?"?', re.ASCII)
QUOTED_LITERAL = re.compile(r'"(-?(?:0|[1-9]\d*)\.\d*[1-9]|true|false)"', re.ASCII)


def to_amount(text: str) -> float | None:
    """A number, with a duration in milliseconds and a size in bytes."""
    number = to_number(text.strip())
    quantity = to_quantity(text.strip()) if number is None else None
    return quantity[0] if quantity else number


def to_quantity(text: str) -> tuple[float, str] | None:
    """A number with a unit, and what it is a number of."""
    if not 0 < len(text) <= 400:
        return None
    if simple := WITH_UNIT.fullmatch(text):
        size, base = _unit_size(simple[2])
        number = scaled(float(simple[1]), size)
    elif parts := COMPOUND.fullmatch(text) or CLOCK.fullmatch(text):
        number = sum(scaled(float(parts[at] or 0), MILLISECONDS[unit]) for at, unit in enumerate("dhms", 1))
        base = "milliseconds"
    else:
        return None
    return (number, base) if math.isfinite(number) else None


def unit_of(field: str) -> tuple[float, str] | None:
    """The unit that a field's name gives to its bare numbers."""
    unit = named[1].lower() if (named := NAMED_UNIT.search(field)) else "day"
    return None if re.fullmatch("[a-rt-z]|min|day|hour|minute|second", unit) else to_quantity(f"1{unit}")


def sameness(json: str) -> str:
    """One spelling for 404, "404" and 404.0, for 1.5 and "1.5", and for true and "true"."""
    return bare[1] if (bare := WHOLE_NUMBER.fullmatch(json) or QUOTED_LITERAL.fullmatch(json)) else json


def _unit_size(unit: str) -> tuple[float, str]:
    lower = unit.lower()
    if duration := MILLISECONDS.get(lower if len(unit) > 1 else unit):
        return duration, "milliseconds"
    if size := SIZE.fullmatch(lower):
        return math.pow(1000 if size[2] == "b" else 1024, " kmgt".index(size[1])), "bytes"
    return (1, "percent") if lower == "%" else (1 if lower in ("b", "byte", "bytes") else math.nan, "bytes")


def scaled(amount: float, size: float) -> float:
    return amount if size == 1 else float(f"{amount * size:.15g}")


LEVELS = (
    {"TRACE": "V VRB TRC 10", "FINEST": "", "FINER": "", "VERBOSE": ""},
    {"DEBUG": "D DBG 20", "FINE": "", "CONFIG": ""},
    {"INFO": "I INF INFORMATION INFORMATIONAL 30", "LOG": ""},
    {"NOTICE": ""},
    {"WARN": "W WRN WARNING 40"},
    {"ERROR": "E ERR 50", "SEVERE": ""},
    {"CRITICAL": "CRIT", "DPANIC": ""},
    {"FATAL": "F FTL 60", "ALERT": "", "EMERG": "EMERGENCY", "PANIC": ""},
)
SEVERITIES = {name: rank for rank, row in enumerate(LEVELS) for name in row}
SPELLINGS = {other: name for row in LEVELS for name, others in row.items() for other in others.split()}
LEVEL_NUMBERS = {name: float(other) for other, name in SPELLINGS.items() if other.isdigit()}
STEP = re.compile(r"^(DEBUG|INFO|WARN|ERROR)[+-]\d+$", re.ASCII)


def normal_level(text: str) -> str:
    upper = STEP.sub(r"\1", text.strip().upper())
    return text if text.startswith(("[", "{")) else SPELLINGS.get(upper, upper)


def severity(text: str) -> int | None:
    return SEVERITIES.get(normal_level(text))


ISO = re.compile(
    r"(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?)? ?(Z|([+-])(\d\d):?(\d\d)?)?",
    re.ASCII | re.IGNORECASE,
)
EPOCH = re.compile(r"(\d{9,19})(?:\.(\d+))?", re.ASCII)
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
        shift = 3 - 3 * max(0, math.ceil((len(epoch[1]) - 10) / 3))
        return int(f"{epoch[1]}{epoch[2] or ''}000"[: len(epoch[1]) + shift])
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
