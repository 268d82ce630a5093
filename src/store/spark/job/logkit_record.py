"""A Kafka message as a record, with the fields of src/records/record.ts and the key of src/store/row.ts."""

import hashlib
import json
import re
from collections.abc import Iterator
from datetime import tzinfo
from typing import Any, NoReturn

from logkit_values import parse_instant

END_OF_TIME = 253_402_300_800_000


class Number(str):
    """A JSON number, exactly as it is written."""

    __slots__ = ()


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not JSON")


DECODER = json.JSONDecoder(parse_int=Number, parse_float=Number, parse_constant=_refuse)
BETWEEN = re.compile(r"[\s:,]*")
TOKEN = re.compile(r'("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[^\s,:\[\]{}"]+')
SURROGATE = re.compile("[\ud800-\udfff]")


def quoted(text: str) -> str:
    """As JSON.stringify writes it."""
    return SURROGATE.sub(lambda lone: f"\\u{ord(lone[0]):04x}", json.dumps(text, ensure_ascii=False))


class Record:
    __slots__ = ("fields", "line")

    def __init__(self, line: str, fields: dict[str, Any]) -> None:
        self.line = line
        self.fields = fields

    @staticmethod
    def read(message: bytes | bytearray) -> "Record":
        """A message that is not a JSON object is text, and becomes the record's `message`."""
        text = message.decode("utf-8-sig", "replace")
        try:
            fields = DECODER.decode(text)
        except (ValueError, RecursionError):
            fields = None
        if isinstance(fields, dict):
            return Record(text.strip().replace("\n", " ").replace("\r", " "), fields)
        text = text.removesuffix("\n").removesuffix("\r")
        return Record(f'{{"message":{quoted(text)}}}', {"message": text})

    def text(self, name: str) -> str | None:
        """A string's text, or the exact JSON of any other value. None if the field is absent or null."""
        if name not in self.fields:
            return next((text for inner, rest in self._nests(name) if (text := inner.text(rest)) is not None), None)
        value = self.fields[name]
        return value if value is None or isinstance(value, str) else self._written(name)

    def json(self, name: str) -> str | None:
        """The value as JSON, with each string in one spelling."""
        if name not in self.fields:
            return next((text for inner, rest in self._nests(name) if (text := inner.json(rest)) is not None), None)
        value = self.fields[name]
        if isinstance(value, str):
            return str(value) if isinstance(value, Number) else quoted(value)
        return self._written(name)

    def values(self) -> Iterator[str]:
        """The text of every value at any depth, but for those of `file` and the `@` keys."""
        for name, value, written in self._members():
            if name == "file" or name.startswith("@"):
                continue
            if isinstance(value, str):
                yield value
                continue
            for token in TOKEN.finditer(written):
                if not token[2] and token[0] != "null":
                    yield json.loads(token[1]) if token[1] else token[0]

    def own_time(self, zone: tzinfo) -> int | None:
        time = parse_instant(self.text("time") or "", zone)
        return time if time is not None and 0 <= time < END_OF_TIME else None

    def key(self, stand_in: str) -> bytes:
        """The 16 bytes that tell this event from others of its time. `stand_in` serves if it has no `@id`."""
        name, message = self.fields.get("@id"), self.fields.get("message")
        if type(name) is str and name:
            identity = f"{name}\0{message if type(message) is str else ''}"
        else:
            identity = f"{stand_in}\0{self.line}"
        if not identity.isascii():
            identity = SURROGATE.sub("\ufffd", identity)
        return hashlib.sha256(identity.encode()).digest()[:16]

    def _members(self) -> Iterator[tuple[str, Any, str]]:
        def skip(at: int) -> int:
            between = BETWEEN.match(self.line, at)
            return between.end() if between else at

        at = skip(1)
        while self.line[at] != "}":
            name, at = DECODER.raw_decode(self.line, at)
            start = skip(at)
            value, at = DECODER.raw_decode(self.line, start)
            yield name, value, self.line[start:at]
            at = skip(at)

    def _written(self, name: str) -> str:
        return [written for key, _, written in self._members() if key == name][-1]

    def _nests(self, name: str) -> Iterator[tuple["Record", str]]:
        dot = name.find(".")
        while dot > 0:
            if isinstance(inner := self.fields.get(name[:dot]), dict):
                yield Record(self._written(name[:dot]), inner), name[dot + 1 :]
            dot = name.find(".", dot + 1)
