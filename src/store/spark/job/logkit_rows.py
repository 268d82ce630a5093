"""What the executors do: from Kafka messages to rows of events, and from sums to rows of windows."""

import hashlib
import json
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import cache
from typing import Any, TypedDict

from logkit_filter import Node, compile_filter, guarded
from logkit_hbase import MAX_RECORD_BYTES, Cell, row_key
from logkit_record import Record, quoted
from logkit_values import to_amount, zone_named

MAX_GROUP_CHARACTERS = 100_000


class Question(TypedDict):
    id: str
    window: int
    by: list[str]
    of: list[str]
    percentiles: list[float]


class Windows(TypedDict):
    table: str
    question: Question
    offset: int
    lateness: int


class Job(TypedDict):
    """As src/store/spark/plan.ts writes it. Durations are milliseconds."""

    name: str
    kafka: dict[str, str]
    kafkaConfig: str | None
    checkpoint: str
    interval: int | None
    gateway: str
    table: str
    ttl: str | None
    zone: str
    filter: Node | None
    fields: list[str]
    risky: bool
    windows: Windows | None


class Reader:
    """Reads messages, and keeps those that pass the filter. `note` is given the name of each thing worth counting."""

    def __init__(self, job: Job, note: Callable[[str], None]) -> None:
        self.zone = zone_named(job["zone"])
        self.fields = job["fields"]
        self.note = note
        self.matches = compile_filter(job["filter"], self.zone) if job["filter"] else None
        if self.matches and job["risky"]:
            self.matches = guarded(self.matches, lambda: note("stuck"))

    def read(self, message: bytes | None) -> Record | None:
        if message is None:
            self.note("empty")
            return None
        record = Record.read(message)
        if self.matches is None or self.matches(record):
            return record
        if self.fields and all(record.text(field) is None for field in self.fields):
            self.note("fieldless")
        return None


def event_cells(job: Job, note: Callable[[str], None], messages: Iterable[Sequence[Any]]) -> Iterator[Cell]:
    """An event with no time takes its message's, which is the same when the message is read again."""
    reader = Reader(job, note)
    for message, place, arrival in messages:
        if record := reader.read(message):
            time = record.own_time(reader.zone)
            time = max(0, arrival) if time is None else time
            value = record.line.encode()
            if len(value) > MAX_RECORD_BYTES:
                note("oversize")
                text = f"the Kafka message at {place} is over the 10 MB that a cell of HBase holds"
                value = json.dumps({"message": text, "@oversize": place}).encode()
            yield row_key(time, record.key(place)), value, time


# Why an event is in no window, or "" if it is in one; its time, key and group; its numbers; how many were not numbers.
Measure = tuple[str, int, bytes, str, list[float | None], int]
MEASURE = "struct<aside:string,time:long,key:binary,group:string,numbers:array<double>,skipped:int>"


@cache
def _reader(plan: str) -> tuple[Reader, Windows]:
    job = json.loads(plan)
    return Reader(job, lambda _: None), job["windows"]


def measure(plan: str, message: bytes | None, place: str, arrival: int) -> Measure | None:
    """An event far ahead of its arrival is set aside, since it would move the watermark and close every window."""
    reader, windows = _reader(plan)
    record = reader.read(message)
    if not record:
        return None
    time = record.own_time(reader.zone)
    if time is None or time > arrival + windows["lateness"] // 2:
        return "timeless" if time is None else "future", 0, b"", "", [], 0
    by, of = windows["question"]["by"], windows["question"]["of"]
    group = "\n".join([record.grouped(field) for field in by])
    if len(group) > MAX_GROUP_CHARACTERS:
        group = "\n".join(['"(other)"'] * len(by))
    texts = [record.text(field) for field in of]
    numbers = [None if text is None else to_amount(text) for text in texts]
    return "", time, record.key(place), group, numbers, numbers.count(None) - texts.count(None)


def window_cells(question: Question, sums: Iterable[Sequence[Any]]) -> Iterator[Cell]:
    """Each row is whole and has a fixed key, so writing it again replaces it and adds nothing."""
    figures = ["sum", "min", "max", "mean", *(f"p{_figure(percent)}" for percent in question["percentiles"])]
    columns = ["count", *(f"{field}_{figure}" for field in question["of"] for figure in figures)]
    by = [f"_{field}" if field == "time" or field in columns else field for field in question["by"]]
    names = [quoted(name) for name in ("time", *by, *columns)]
    for start, group, count, *fields in sums:
        time = (datetime(1970, 1, 1) + timedelta(milliseconds=start)).isoformat(timespec="milliseconds")
        values = [f'"{time}Z"', *(group.split("\n") if by else []), str(count)]
        for total, *basics, percentiles in fields:
            # The last digits of a long sum are the noise of rounding.
            values.append(_figure(total, digits=13))
            values += map(_figure, [*basics, *(percentiles or [None] * len(question["percentiles"]))])
        row = ",".join(f"{name}:{value}" for name, value in zip(names, values, strict=True))
        key = bytes.fromhex(f"00{question['id']}{max(0, start):016x}") + hashlib.sha256(group.encode()).digest()[:16]
        yield key, f"{{{row}}}".encode(), max(0, start + question["window"])


def _figure(number: float | None, digits: int = 15) -> str:
    if number is None or not math.isfinite(number):
        return "null"
    return str(int(number)) if number == int(number) and abs(number) < 2**53 else f"{number:.{digits}g}"
