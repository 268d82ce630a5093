"""How a field's value compares with one that a user typed, as in src/reading/value/compare.ts."""

import ipaddress
import math
import re
from collections.abc import Callable
from datetime import tzinfo
from typing import Any

from logkit_values import LEVEL_NUMBERS, normal_level, parse_instant, scaled, severity, to_number, to_quantity, unit_of

# Below zero if a value is less than the typed one, zero if equal, and NaN if the two cannot be compared.
Order = Callable[[str], float]

INTEGER = re.compile(r"-?\d+", re.ASCII)
PADDED = re.compile(r"0\d", re.ASCII)
DATE = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
IPV4 = re.compile(r"(\d{1,3})\.(\d{1,3})\.(\d{1,3})\.(\d{1,3})", re.ASCII)
ADDRESS = re.compile(
    r"/?(?:(\d{1,3}(?:\.\d{1,3}){3})(?::\d{1,5})?|\[([\da-f:.]+)\](?::\d{1,5})?|([\da-f:.]+))", re.ASCII | re.IGNORECASE
)


def order_against(node: dict[str, Any], zone: tzinfo) -> Order | None:
    """None if the two are to be compared as text. A typed time is in ISO 8601 already."""
    field, value, equality = node["field"], node["value"], node["operator"] == "="
    if field == "level" and equality:
        level = normal_level(value)
        return lambda text: 0 if normal_level(text) == level else math.nan
    if field == "level" and (by_level := _by(severity, value) or _by(_level_number, value)):
        return by_level
    is_time = field == "time" or (not equality and DATE.match(value))
    if is_time and (by_time := _by(lambda text: parse_instant(text, zone), value)):
        return by_time
    if equality and node["quoted"]:
        return None
    return (
        _as_number(field, value, equality)
        or _as_quantity(field, value)
        or (_in_network(value) if equality else _by(_address_number, value))
    )


def _by(measure: Callable[[str], float | None], value: str) -> Order | None:
    wanted = measure(value)
    return None if wanted is None else lambda text: math.nan if (found := measure(text)) is None else found - wanted


def _level_number(text: str) -> float | None:
    return LEVEL_NUMBERS.get(text, to_number(text))


def _as_number(field: str, value: str, equality: bool) -> Order | None:
    wanted = None if equality and PADDED.match(value) else to_number(value)
    if wanted is None:
        return None
    large = int(value) if INTEGER.fullmatch(value) and abs(wanted) >= 2**53 else None
    unit = unit_of(field)

    def order(text: str) -> float:
        if equality and PADDED.match(text):
            return math.nan
        if large is not None and len(text) < 400 and INTEGER.fullmatch(text):
            return int(text) - large
        if (number := to_number(text)) is not None:
            return number - wanted
        if equality or not (quantity := to_quantity(text)):
            return math.nan
        return quantity[0] - (scaled(wanted, unit[0]) if unit and unit[1] == quantity[1] else wanted)

    return order


def _as_quantity(field: str, value: str) -> Order | None:
    if not (typed := to_quantity(value)):
        return None
    wanted, base = typed
    unit = unit_of(field)
    size = unit[0] if unit and unit[1] == base else 1

    def order(text: str) -> float:
        if (number := to_number(text)) is not None:
            return scaled(number, size) - wanted
        quantity = to_quantity(text)
        return quantity[0] - wanted if quantity and quantity[1] == base else math.nan

    return order


def _address_number(text: str) -> float | None:
    parts = [int(part) for part in match.groups()] if (match := IPV4.fullmatch(text)) else [256]
    return int.from_bytes(bytes(parts), "big") if max(parts) < 256 else None


def _in_network(value: str) -> Order | None:
    try:
        network = ipaddress.ip_network(value, strict=False)
    except ValueError:
        return None
    if network.version == 4 and "/" not in value:
        return None

    def order(text: str) -> float:
        logged = ADDRESS.fullmatch(text)
        try:
            address = ipaddress.ip_address(next(filter(None, logged.groups())) if logged else "")
        except ValueError:
            return 0 if text == value else math.nan
        mapped = getattr(address, "ipv4_mapped", None)
        return 0 if address in network or (mapped and mapped in network) else math.nan

    return order
