"""Evaluates a filter as src/language/filter does. test/store/scale-out/cases.json holds the two together."""

import operator
import re
import signal
from collections.abc import Callable
from datetime import tzinfo
from typing import Any, NoReturn

from logkit_compare import order_against
from logkit_record import Record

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
    return lambda record: any(test(text) for text in record.texts(field))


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
    holds = HOLDS[node["operator"]]
    if order := order_against(node, zone):
        return lambda text: holds(order(text), 0)
    units = _units(node["value"])
    return lambda text: holds(_units(text), units)
