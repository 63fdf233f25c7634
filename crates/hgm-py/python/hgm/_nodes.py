"""Nodes' names and values, which are text in Rust and objects in Python."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native


class OwnNames(NamedTuple):
    """The objects that a program calls its nodes by, and their text."""

    objects: list[Any]
    text: list[bytes]


def encode(value: object) -> bytes:
    """A name as text. Bytes that were no UTF-8 become the same bytes again."""
    return str(value).encode(errors="surrogateescape")


def decode(text: bytes) -> str:
    """The reverse of `encode`."""
    return text.decode(errors="surrogateescape")


def encode_value(value: object) -> bytes | None:
    """A label or an attribute as text, unless it is missing."""
    text = encode(value)
    is_missing = not isinstance(value, str) and text in (b"None", b"nan", b"<NA>", b"NaT")
    return None if is_missing else text


def encode_columns(columns: Mapping[Any, list[Any]]) -> list[tuple[str, list[bytes | None]]]:
    """Attributes as text."""
    return [(str(key), list(map(encode_value, values))) for key, values in columns.items()]


def typed(values: Sequence[str | None]) -> list[Any]:
    """The values as numbers if all are written as Python writes numbers, or else as they are."""
    spellings = {value for value in values if value is not None}
    try:
        numbers = {
            text: int(text) if text.lstrip("-").isdigit() else float(text) for text in spellings
        }
    except ValueError:
        return list(values)
    if any(str(number) != text for text, number in numbers.items()):
        return list(values)
    return [None if value is None else numbers[value] for value in values]


def encode_names(objects: list[Any]) -> tuple[NDArray[np.uint64] | list[bytes], list[OwnNames]]:
    """The names for Rust, and what it takes to get the objects back."""
    if all(isinstance(name, int | np.integer) and 0 <= name < 2**64 for name in objects):
        numbers = np.array(objects, dtype=np.uint64)
        if np.all(numbers[:-1] < numbers[1:]):
            return numbers, []
    text = [encode(name) for name in objects]
    return text, [] if all(type(name) is str for name in objects) else [OwnNames(objects, text)]


def decode_names(names: _native._Names, own: Iterable[OwnNames]) -> Sequence[Any]:
    """The names in Python: the program's own objects, where it gave any."""
    if isinstance(names, range):
        return names
    if isinstance(names, np.ndarray):
        return list(names.tolist())
    objects = {text: name for one in own for name, text in zip(*one, strict=True)}
    return [objects[text] if text in objects else decode(text) for text in names]


def packed(array: NDArray[Any], dtype: DTypeLike | None = None) -> NDArray[Any]:
    """An array as Rust can read it. One that came over a network may not even be aligned."""
    return np.require(array, dtype, ["C", "A"])


def as_array(names: Sequence[Any]) -> NDArray[Any]:
    """Names or labels as integers if they all are, or else as objects."""
    if isinstance(names, range) and names.stop < 2**63:
        return np.arange(names.start, names.stop)
    if all(type(name) is int and abs(name) < 2**63 for name in names):
        return np.array(names, dtype=np.int64)
    return np.fromiter(names, dtype=object, count=len(names))
