"""Evaluates a filter as src/language/filter/evaluate.ts does. test/store/scale-out/cases.json holds the two together."""

import operator
import re
import signal
from collections.abc import Callable
from datetime import tzinfo
from typing import Any, NoReturn

from logkit_record import Record
from logkit_values import normal_level, parse_instant, severity, to_number

Node = dict[str, Any]
Predicate = Callable[[Record], bool]
Test = Callable[[str], bool]

REGEX_LIMIT_SECONDS = 0.5
HOLDS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
INTEGER = re.compile(r"-?\d+", re.ASCII)
PADDED = re.compile(r"0\d", re.ASCII)
ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def compile_filter(node: Node, zone: tzinfo) -> Predicate:
    """A `match` node's pattern is in Python's dialect already; see src/store/spark/regex.ts."""
    kind = node["kind"]
    if kind in ("and", "or"):
        terms = [compile_filter(term, zone) for term in node["terms"]]
        combine = all if kind == "and" else any
        return lambda record: combine(term(record) for term in terms)
    if kind == "not":
        negated = compile_filter(node["term"], zone)
        return lambda record: not negated(record)
    if kind == "word":
        word = _folded(node["text"])
        return lambda record: any(word in _folded(text) for text in record.values())
    field = node["field"]
    if kind == "present":
        return lambda record: record.text(field) is not None
    test = _matcher(node["pattern"]) if kind == "match" else _comparer(node, zone)
    return lambda record: (text := record.text(field)) is not None and test(text)


def guarded(matches: Predicate, on_stuck: Callable[[], None]) -> Predicate:
    """Keeps a record on which a regular expression runs out of time. It works in the main thread only."""

    def interrupt(*_: object) -> NoReturn:
        raise TimeoutError

    def judge(record: Record) -> bool:
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, REGEX_LIMIT_SECONDS)
            verdict = matches(record)
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        except TimeoutError:
            on_stuck()
            return True
        return verdict

    signal.signal(signal.SIGVTALRM, interrupt)
    return judge


def _units(text: str) -> str:
    """The text as JavaScript sees it, in UTF-16 code units."""

    def pair(astral: re.Match[str]) -> str:
        high, low = divmod(ord(astral[0]) - 0x10000, 0x400)
        return chr(0xD800 + high) + chr(0xDC00 + low)

    return text if text.isascii() else ASTRAL.sub(pair, text)


class _Folds(dict[int, str]):
    """JavaScript ignores case by single upper-case letters, and never folds another letter into ASCII."""

    def __missing__(self, code: int) -> str:
        upper = chr(code).upper()
        self[code] = upper if len(upper) == 1 and (code < 128 or not upper.isascii()) else chr(code)
        return self[code]


FOLDS = _Folds()


def _folded(text: str) -> str:
    return text.upper() if text.isascii() else _units(text).translate(FOLDS)


def _matcher(pattern: str) -> Test:
    regex = re.compile(pattern, re.ASCII)
    return lambda text: regex.search(_units(text)) is not None


def _comparer(node: Node, zone: tzinfo) -> Test:
    field, value, equality = node["field"], node["value"], node["operator"] == "="
    holds = HOLDS[node["operator"]]

    def by(measure: Callable[[str], float | None]) -> Test | None:
        wanted = measure(value)
        return None if wanted is None else lambda text: (found := measure(text)) is not None and holds(found, wanted)

    if field == "level" and equality:
        level = normal_level(value)
        return lambda text: level in (text, normal_level(text))
    if field == "level" and (by_severity := by(severity)):
        return by_severity
    if field == "time" and (by_instant := by(lambda text: parse_instant(text, zone))):
        return by_instant

    numeric = None if equality and (node["quoted"] or PADDED.match(value)) else by(to_number)
    if numeric is None:
        units = _units(value)
        return lambda text: holds(_units(text), units)
    if INTEGER.fullmatch(value) and abs(float(value)) >= 2**53:
        large = int(value)
        return lambda text: holds(int(text), large) if len(text) < 400 and INTEGER.fullmatch(text) else numeric(text)
    if equality:
        return lambda text: text == value or (not PADDED.match(text) and numeric(text))
    return numeric
