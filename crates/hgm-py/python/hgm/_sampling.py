"""Sampling: to memory, to files, or a batch at a time."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._call import Call, note
from ._flags import documented
from ._graph import Graph
from ._result import Result

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import Count, File, SampleOptions


def sampling(model: object, size: object, options: Mapping[str, Any]) -> Call:
    """The call for `(n)`, `(model)` or `(model, n)`."""
    if isinstance(model, str):
        command = ["sample", model.replace("_", "-")]
    elif size is None:
        command, size = ["sample"], model
    else:
        raise TypeError("only a model's name and a number of nodes can be given without keywords")
    if size is not None and options.get("n") is not None:
        raise TypeError("the number of nodes is given twice")
    return Call(*command, options=options if size is None else {**options, "n": size})


@overload
def sample(
    model: Count | None = ...,
    size: Count | None = ...,
    /,
    *,
    keep: Literal[True],
    output: File | None = ...,
    **options: Unpack[SampleOptions],
) -> Graph: ...
@overload
def sample(
    model: Count | None = ...,
    size: Count | None = ...,
    /,
    *,
    output: File,
    **options: Unpack[SampleOptions],
) -> Result: ...
@overload
def sample(
    model: Count | None = ...,
    size: Count | None = ...,
    /,
    *,
    keep: Literal[False],
    **options: Unpack[SampleOptions],
) -> Result: ...
@overload
def sample(
    model: Count | None = ...,
    size: Count | None = ...,
    /,
    *,
    dry_run: Literal[True],
    output: File | None = ...,
    **options: Unpack[SampleOptions],
) -> Result: ...
@overload
def sample(
    model: Count | None = ..., size: Count | None = ..., /, **options: Unpack[SampleOptions]
) -> Graph: ...
@documented("sample")
def sample(
    model: Count | None = None,
    size: Count | None = None,
    /,
    *,
    keep: bool | None = None,
    **options: Any,
) -> Graph | Result:
    """Samples a graph: by default, nodes i and j are joined with probability θi·θj.

        hgm.sample(1_000_000, alpha=2, mean_degree=16, seed=1)
        hgm.sample("sbm", sizes=[500, 500], probabilities=[[0.1, 0.01], [0.01, 0.1]])
        hgm.sample("ba", 1000, m=8, output="graph.tsv")

    It returns the `Graph`. With `output`, `dry_run` or `keep=False` it returns the summary
    instead, and needs no room for the edges. `keep=True` both writes and returns the graph.
    """
    call = sampling(model, size, options)
    return call.graphs()[0] if call.keeps(keep) else call.run()


class Batches(Iterator[NDArray[Any]]):
    """The edges of one graph, in order. Sampling stays a batch or two ahead of the loop."""

    summary: Result | None = None
    """What `hgm.sample` reports, once the last batch has been taken."""

    def __init__(self, call: Call, batch_size: int, dtype: DTypeLike) -> None:
        if not 1 <= operator.index(batch_size) <= 2**40:
            raise ValueError(f"batch_size is {batch_size}, but must be from 1 to 2**40")
        if not np.can_cast(np.uint32, dtype):
            raise ValueError(f"dtype is {np.dtype(dtype)}, but must hold every uint32")
        self._dtype = dtype
        self._running: _native.Batches | None = _native.Batches(
            call.line(), call.held, 8 * batch_size, note
        )

    def __next__(self) -> NDArray[Any]:
        if self._running is None:
            raise StopIteration
        batch = self._running.next()
        if isinstance(batch, _native.Outcome):
            self.summary, self._running = Result(batch, []), None
            raise StopIteration
        return batch.view("<u4").reshape(-1, 2).astype(self._dtype, copy=False)


def sample_batches(
    model: Count | None = None,
    size: Count | None = None,
    /,
    *,
    batch_size: int = 1 << 20,
    dtype: DTypeLike = np.int64,
    **options: Unpack[SampleOptions],
) -> Batches:
    """Iterates over the edges of `hgm.sample`'s graph, in arrays of shape (batch_size, 2).

        for edges in hgm.sample_batches(10**8, alpha=2, mean_degree=1000, seed=1):
            ...

    The graph need not fit in memory. The last batch may be shorter. `dtype=np.uint32` saves a copy.
    """
    for name in ("output", "o", "format", "dry_run"):
        if options.get(name):
            raise TypeError(f"sample_batches has no keyword {name!r}")
    return Batches(sampling(model, size, {**options, "format": "bin"}), batch_size, dtype)
