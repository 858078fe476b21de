"""Typed access to JSON records, so that a record of the wrong shape gets a message instead of a traceback."""

import reprlib
from collections.abc import Collection, Mapping
from typing import Any

from egraph.errors import DataError

Json = dict[str, Any]

_KINDS = {str: "a string", int: "a whole number", list: "a list", dict: "an object", bool: "true or false"}
_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = 120
_SHORT.maxlevel = 2
_SHORT.maxlist = 20


def shown(value: Any) -> str:
    """A value for a message, shortened if it is long."""
    return _SHORT.repr(value)


def expect(value: Any, kind: type, what: str) -> Any:
    if type(value) is not kind:  # Not isinstance, to which True is a number.
        raise DataError(f"{what} must be {_KINDS[kind]}, not {shown(value)}")
    return value


def required(record: Json, name: str, kind: type) -> Any:
    value = record.get(name)
    if type(value) is kind:
        return value
    if name not in record:
        raise DataError(f"{name!r} is missing from the object with fields {shown(list(record))}")
    return expect(value, kind, repr(name))


def optional(record: Json, name: str, kind: type) -> Any:
    value = record.get(name)
    return None if value is None else expect(value, kind, repr(name))


def each(values: Any, kind: type, what: str) -> list[Any]:
    for value in expect(values, list, what):
        if type(value) is not kind:
            expect(value, kind, f"each item of {what}")
    return values


def items(record: Json, name: str, kind: type = dict) -> list[Any]:
    """A list of one kind of value, empty if it is absent."""
    values = record.get(name)
    return [] if values is None else each(values, kind, repr(name))


def row(values: Any, what: str, *kinds: type) -> list[Any]:
    """The leading values of a list whose positions have fixed meanings."""
    if type(values) is not list or tuple(map(type, values[: len(kinds)])) != kinds:
        raise DataError(f"expected {what}, not {shown(values)}")
    return values[: len(kinds)]


def pair(value: Any, what: str) -> tuple[int, int]:
    if type(value) in (list, tuple) and len(value) == 2 and type(value[0]) is int and type(value[1]) is int:
        return value[0], value[1]
    raise DataError(f"{what} must be [start, end] in whole numbers, not {shown(value)}")


def score(value: Any) -> float | None:
    if value is not None and (type(value) not in (int, float) or not abs(value) < 1e38):
        raise DataError(f"a score must be a finite number, not {shown(value)}")
    return value


def key(record: Json, *names: str, default: str | None = None) -> str:
    """The first of these fields that is filled in, as a string. Ids are written as strings or as numbers."""
    for name in names:
        value = record.get(name)
        if type(value) in (int, float):
            return str(value)
        if value not in (None, ""):
            return expect(value, str, repr(name))
    return required(record, names[0], str) if default is None else default


def look_up(known: Mapping[Any, Any], id: Any, what: str) -> Any:
    if id not in known:
        raise DataError(f"there is no {what} with the id {shown(id)}")
    return known[id]


def other_fields(record: Mapping[str, Any], used: Collection[str]) -> Json:
    return {name: value for name, value in record.items() if name not in used}
