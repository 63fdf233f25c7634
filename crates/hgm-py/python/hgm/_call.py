"""Spells a function's arguments as a command's words, and runs the command."""

from __future__ import annotations

import difflib
import os
import sys
import warnings
from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np

from . import _native, _nodes
from ._flags import Flag, flags, numeric_words
from ._graph import Graph
from ._result import Result
from ._sources import Source, is_a, is_path, to_source

# The commands in which an arc's direction counts, so that a directed graph stays directed.
DIRECTED = {"read", "convert", "stats", "centrality", "ergm"}

# A matrix this small is spelled out, so that a file's header can make the same graph again.
MOST_SPELLED = 256

SCALARS = (str, int, float, np.generic)


class Note(UserWarning):
    """What the command says on stderr that is not an error. `quiet=True` silences it."""


def note(text: str) -> None:
    """Warns, from the first frame outside this package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(text, Note, stacklevel=level)


class Call:
    """A command's words, and the objects that stand in for the files that they name."""

    def __init__(self, *command: str, options: Mapping[str, Any]) -> None:
        self.command, self.options = command, options
        self.words = list(command)
        self.held: dict[str, _native._Held] = {}
        self.own_names: list[_nodes.OwnNames] = []
        self.has_arcs = False
        self.files: list[str] = []
        known, numeric = flags(command), numeric_words(command)
        for name, value in options.items():
            if name in numeric and type(value) in (int, float):
                self.words.append(f"{numeric[name]}={value}")
            elif name not in known:
                close = difflib.get_close_matches(name, known, 1)
                hint = f". Did you mean {close[0]!r}?" if close else ""
                raise TypeError(f"hgm {' '.join(command)} has no keyword {name!r}{hint}")
            elif value is not None:
                self._spell(name, known[name], value)

    def reading(self, network: object, name: str = "network") -> Call:
        """Adds a network, a file or a list of files."""
        if isinstance(network, list | tuple) and network and all(map(is_path, network)):
            self.files += map(os.fspath, network)
        else:
            self.files.append(self._network(name, network))
        return self

    def line(self) -> list[str]:
        """All the words."""
        words = self.words
        if self.has_arcs and self.options.get("directed") is None and self.command[0] in DIRECTED:
            words = [*words, "--directed"]
        return [*words, "--", *self.files] if self.files else words

    def keeps(self, keep: bool | None) -> bool:
        """Whether to keep a sampled graph: by default, unless it goes to a file."""
        given = self.options.get
        wanted = given("output") is None and given("o") is None if keep is None else keep
        return wanted and not given("dry_run")

    def run(self) -> Result:
        """Runs the command."""
        return Result(_native.run(self.line(), self.held, False, note)[0], self.own_names)

    def graphs(self) -> list[Graph]:
        """Runs the command, and keeps the graphs that it makes."""
        outcome, kept = _native.run(self.line(), self.held, True, note)
        summary = None if self.command[0] == "read" else Result(outcome, [])
        return [Graph._of(*parts, summary, self.own_names) for parts in kept]

    def _spell(self, name: str, flag: Flag, value: Any) -> None:
        word, kind = flag.spellings[0], flag.value_name
        if kind is None:
            if not isinstance(value, bool | np.bool_):
                raise TypeError(f"{name} must be True or False, not {value!r}")
            self.words += [word] * bool(value)
        elif kind == "NODE":
            several = isinstance(value, list | set | range | np.ndarray)
            self.words += (f"{word}={node}" for node in (value if several else [value]))
        else:
            self.words.append(f"{word}={self._value(name, kind, value)}")

    def _value(self, name: str, kind: str, value: Any) -> str:
        if is_path(value):
            return str(os.fspath(value))
        if kind.startswith("FILE") or kind == "OUT":
            raise TypeError(f"{name} must be a file's name, not {type(value).__name__}")
        if isinstance(value, SCALARS) and kind not in ("NETWORK", "LABELS", "TABLE", "FIT.json"):
            return str(value)
        match kind:
            case "NETWORK":
                return self._network(name, value)
            case "LABELS":
                return self._hold(name, labels_of(value))
            case "TABLE":
                return self._hold(name, table_of(name, value))
            case "FIT.json" if isinstance(value, Result):
                return self._hold(name, value._saved().encode())
            case "VALUES" | "VALUES|LAW" | "MATRIX" | "LIST":
                return self._numbers(name, kind, value)
            case _ if kind != "FIT.json" and isinstance(value, Iterable):
                return {"K/N": "/", "LAW": ";"}.get(kind, ",").join(map(str, value))
        raise TypeError(f"{name} can't be a {type(value).__name__}")

    def _hold(self, name: str, value: _native._Held) -> str:
        self.held[f"<{name}>"] = value
        return f"<{name}>"

    def _network(self, name: str, value: Any) -> str:
        if is_path(value):
            return str(os.fspath(value))
        if isinstance(value, Graph):
            source = Source(value._network, value._own_names, value.directed)
        else:
            source = to_source(value, self.options.get("columns"))
        self.own_names += source.own_names
        self.has_arcs |= source.has_arcs and name in ("network", "like")
        if source.set_aside and not self.options.get("quiet"):
            note(f"set aside: {source.set_aside}")
        return self._hold(name, source.held)

    def _numbers(self, name: str, kind: str, value: Any) -> str:
        array = np.asarray(value.toarray() if hasattr(value, "toarray") else value)
        if array.dtype.kind == "U" and kind == "VALUES|LAW":
            return ";".join(array)
        if array.ndim not in (1, 2):
            raise TypeError(f"{name} must be a list or a matrix of numbers, or a file's name")
        if kind in ("MATRIX", "LIST") and 0 < array.size <= MOST_SPELLED:
            rows = np.atleast_2d(array.astype(int) if array.dtype == bool else array).tolist()
            return ";".join(",".join(map(str, row)) for row in rows)
        numbers = _nodes.packed(array, np.float64)
        return self._hold(name, numbers[:, None] if array.ndim == 1 else numbers)


def labels_of(value: Any) -> _native._Held:
    """Labels by name or in node order. -1 is none, as in a result's table."""
    if isinstance(value, Result):
        value = value._labels()
    if is_a(value, "pandas", "DataFrame"):
        return table_of("labels", value)
    value = getattr(value, "membership", value)
    nodes: list[bytes] | bool = False
    if isinstance(value, Mapping):
        nodes, value = list(map(_nodes.encode, value)), value.values()
    elif is_a(value, "pandas", "Series"):
        is_numbered = value.index.equals(sys.modules["pandas"].RangeIndex(len(value)))
        nodes = is_numbered or list(map(_nodes.encode, value.index))
    elif (value := list(value)) and all(isinstance(group, Set) for group in value):
        nodes = [_nodes.encode(node) for group in value for node in group]
        value = [index for index, group in enumerate(value) for _ in group]
    labels = (None if isinstance(one, int | np.integer) and one == -1 else one for one in value)
    return [_nodes.encode_value(label) or b"" for label in labels], nodes


def table_of(name: str, value: Any) -> bytes:
    """A DataFrame, as the file that pandas would save."""
    if not is_a(value, "pandas", "DataFrame"):
        raise TypeError(f"{name} must be a DataFrame or a file's name, not {type(value).__name__}")
    return _nodes.encode(value.to_csv())
