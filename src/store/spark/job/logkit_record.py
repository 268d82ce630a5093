"""A Kafka message as a record, with the fields of src/records/record.ts and the identity of src/reading/identity.ts."""

import hashlib
import json
import re
from collections.abc import Iterator
from datetime import tzinfo
from typing import Any, NoReturn

from logkit_values import normal_level, parse_instant, sameness

END_OF_TIME = 253_402_300_800_000


class Number(str):
    """A JSON number, exactly as it is written."""

    __slots__ = ()


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not JSON")


DECODER = json.JSONDecoder(parse_int=Number, parse_float=Number, parse_constant=_refuse)
BETWEEN = re.compile(r"[\s:,]*")
TOKEN = re.compile(r'("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[^\s,:\[\]{}"]+')
OURS = re.compile(r"[0-9a-f]{16}:[0-9]")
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
            return _text_of(self.json(name))
        value = self.fields[name]
        return value if value is None or isinstance(value, str) else self._written(name)

    def json(self, name: str) -> str | None:
        """The value as JSON, with each string in one spelling."""
        if name not in self.fields:
            return self._nested(name) or (self.json("message") if name == "msg" else None)
        value = self.fields[name]
        if isinstance(value, str):
            return str(value) if isinstance(value, Number) else quoted(value)
        return self._written(name)

    def texts(self, name: str) -> list[str]:
        """What a test of a field is tried on: its text, and those of its members if it is a list."""
        text = self.text("message" if name == "@text" else name)
        if text is None:
            return []
        members = _members_of(text) if text.startswith("[") and self.json(name) == text else []
        return [text, *(each for member in members if (each := _text_of(member)) is not None)]

    def grouped(self, name: str) -> str:
        """The JSON under which it is counted."""
        level = self.fields.get(name) if name == "level" else None
        return sameness(quoted(normal_level(level)) if isinstance(level, str) else self.json(name) or "null")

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
            content = message if type(message) is str else "" if OURS.match(name) else self.line
            identity = f"{name}\0{content}"
        else:
            identity = f"{stand_in}\0{self.line}"
        if not identity.isascii():
            identity = SURROGATE.sub("\ufffd", identity)
        return hashlib.sha256(identity.encode()).digest()[:16]

    def _members(self) -> Iterator[tuple[str, Any, str]]:
        at = _skip(self.line, 1)
        while self.line[at] != "}":
            name, at = DECODER.raw_decode(self.line, at)
            start = _skip(self.line, at)
            value, at = DECODER.raw_decode(self.line, start)
            yield name, value, self.line[start:at]
            at = _skip(self.line, at)

    def _written(self, name: str) -> str:
        return [written for key, _, written in self._members() if key == name][-1]

    def _nested(self, name: str) -> str | None:
        dot = name.find(".")
        while dot > 0:
            outer, rest = name[:dot], name[dot + 1 :]
            inner = self.fields.get(outer)
            if isinstance(inner, dict) and (found := Record(self._written(outer), inner).json(rest)):
                return found
            if isinstance(inner, list):
                pairs = zip(_members_of(self._written(outer)), inner, strict=True)
                each = [Record(line, fields).json(rest) for line, fields in pairs if isinstance(fields, dict)]
                if values := [text[1:-1].strip() if text.startswith("[") else text for text in each if text]:
                    return f"[{','.join(filter(None, values))}]"
            dot = name.find(".", dot + 1)
        return None


def _text_of(written: str | None) -> str | None:
    if written is None or written == "null":
        return None
    return str(json.loads(written)) if written.startswith('"') else written


def _members_of(written: str) -> list[str]:
    """The JSON of each member of a list, exactly as it is written."""
    members, at = [], _skip(written, 1)
    while written[at] != "]":
        end = DECODER.raw_decode(written, at)[1]
        members.append(written[at:end])
        at = _skip(written, end)
    return members


def _skip(text: str, at: int) -> int:
    between = BETWEEN.match(text, at)
    return between.end() if between else at
