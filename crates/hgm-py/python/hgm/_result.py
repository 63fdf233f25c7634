"""What a command gives back."""

from __future__ import annotations

import base64
import contextlib
import html
import json
import os
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from numpy.typing import NDArray

from . import _native, _nodes

Part = TypeVar("Part")


class Figure(NamedTuple):
    """A picture, which a notebook shows."""

    svg: str

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it as an SVG file."""
        if Path(path).suffix.lower() != ".svg":
            raise ValueError(f"path is {path}, but must be a name that ends in .svg")
        Path(path).write_text(self.svg, encoding="utf-8")

    def __repr__(self) -> str:
        return f"<hgm.Figure of {len(self.svg):,} characters>"

    def _repr_svg_(self) -> str:
        return self.svg


class Record(dict[str, Any]):
    """A JSON object whose keys are also attributes."""

    def __getattr__(self, key: str) -> Any:
        if key not in self:
            raise AttributeError(f"there is no {key!r} among {', '.join(self)}")
        return self[key]

    def __dir__(self) -> list[str]:
        return [*self, *super().__dir__()]


class Stored:
    """An outcome's parts, as they were worked out for a pickle."""

    def __init__(self, outcome: _native.Outcome | Stored) -> None:
        self.parts: dict[str, Any] = {"text": outcome.text(), "json": outcome.json()}
        self.parts |= {"blocks": outcome.blocks(), "figure_is_slow": False}
        self.parts |= {"table": attempt(outcome.table), "saved": attempt(outcome.saved)}
        self.parts["figure"] = None if outcome.figure_is_slow() else attempt(outcome.figure)

    def __getattr__(self, part: str) -> Callable[[], Any]:
        if part == "parts" or part not in self.parts:
            raise AttributeError(part)
        return lambda: self.parts[part]


def attempt(part: Callable[[], Part]) -> Part | None:
    """A part, unless this outcome has none: a fit that found no estimate has no θ."""
    with contextlib.suppress(ValueError):
        return part()
    return None


class Result(Mapping[str, Any]):
    """A command's result. Its keys are those of `--json`, and are also attributes.

    It prints as the command does, and a notebook shows its tables and its plot.
    """

    def __init__(self, outcome: _native.Outcome | Stored, own_names: list[_nodes.OwnNames]) -> None:
        self._outcome, self._own_names = outcome, own_names

    @cached_property
    def _record(self) -> Record:
        return Record(json.loads(self._outcome.json(), object_hook=Record))

    @cached_property
    def _figure(self) -> str | None:
        return self._outcome.figure()

    @cached_property
    def table(self) -> dict[str, NDArray[Any]]:
        """The result for each node, a column an array, with the nodes' names under `node`.

        A node without a result has NaN, -1 among numbered groups, or None among named ones.
        """
        if (table := self._outcome.table()) is None:
            raise ValueError("this result has no table of nodes")
        names, rows, columns = table
        arrays = {"node": _nodes.as_array(_nodes.decode_names(names, self._own_names))}
        for name, column in columns:
            if isinstance(column, tuple):
                labels = _nodes.typed(column[1])
                is_numbered = all(type(label) is int and label >= 0 for label in labels)
                column = _nodes.as_array([*labels, -1 if is_numbered else None])[column[0]]
            arrays[name] = column
        return arrays if rows is None else {name: all[rows] for name, all in arrays.items()}

    def to_pandas(self) -> Any:
        """`table` as a DataFrame, indexed by the nodes' names."""
        import pandas

        columns = dict(self.table)
        return pandas.DataFrame(
            columns, pandas.Index(columns.pop("node"), name="node", tupleize_cols=False)
        )

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints, in plain dicts and lists."""
        return dict(json.loads(self._outcome.json()))

    def plot(self) -> Figure:
        """The figure that `--plot` draws."""
        if self._figure is None:
            raise ValueError("this result has no figure")
        return Figure(self._figure)

    def _saved(self) -> str:
        return self._outcome.saved() or self._outcome.json()

    def _labels(self) -> dict[Any, Any]:
        """The group of each node that has one."""
        names, rows, columns = self._outcome.table() or (range(0), None, [])
        for _, column in columns:
            if isinstance(column, tuple):
                nodes = _nodes.decode_names(names, self._own_names)
                groups = zip(nodes, column[0].tolist(), strict=True)
                return {node: column[1][group] for node, group in groups if group >= 0}
        raise ValueError("this result puts no nodes in groups")

    def __getitem__(self, key: str) -> Any:
        return self._record[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._record)

    def __len__(self) -> int:
        return len(self._record)

    def __getattr__(self, key: str) -> Any:
        if key.startswith("_"):
            raise AttributeError(key)
        return getattr(self._record, key)

    def __dir__(self) -> list[str]:
        return [*self._record, *super().__dir__()]

    def __repr__(self) -> str:
        return self._outcome.text().rstrip("\n")

    def __copy__(self) -> Result:
        return self

    def __deepcopy__(self, memo: object) -> Result:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        stored = Stored(self._outcome)
        stored.parts["figure"] = self.__dict__.get("_figure", stored.parts["figure"])
        return Result, (stored, self._own_names)

    def _tables(self) -> str:
        return "\n".join(map(block_html, self._outcome.blocks()))

    def _repr_html_(self) -> str:
        svg = None if self._outcome.figure_is_slow() else attempt(lambda: self._figure)
        if svg is None:
            return self._tables()
        data = base64.b64encode(svg.encode()).decode()
        return f'{self._tables()}\n<img src="data:image/svg+xml;base64,{data}" alt="plot">'


def block_html(block: _native._Block) -> str:
    """Lines as a paragraph, or a table."""
    if isinstance(block, str):
        lines = "<br>".join(map(html.escape, block.strip().splitlines()))
        return f"<p>{lines}</p>" if lines else ""
    rows, left, has_heading = block

    def row_html(index: int, cells: list[str]) -> str:
        tag = "th" if has_heading and index == 0 else "td"
        sides = ("left" if column < left else "right" for column in range(len(cells)))
        return "".join(
            f'<{tag} style="text-align: {side}">{html.escape(cell)}</{tag}>'
            for side, cell in zip(sides, cells, strict=True)
        )

    return f"<table>{''.join(f'<tr>{row_html(*row)}</tr>' for row in enumerate(rows))}</table>"
