"""Graphs that are spread over a Dask cluster, a shard a partition."""

from __future__ import annotations

import functools
import operator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _commands, _native, _sampling
from ._result import Result

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import Count, SampleOptions

__all__ = ["degrees", "fit", "sample"]

REFUSED = {"dry_run", "format", "o", "output", "plot", "shard"}

# With `shards` left out, a partition has about this many edges: 256 MB.
PARTITION_EDGES = 1 << 24


def sample(
    model: Count | None = None,
    size: Count | None = None,
    /,
    *,
    shards: int | None = None,
    **options: Unpack[SampleOptions],
) -> Any:
    """A lazy DataFrame of the edges of `hgm.sample`'s graph, under `source` and `target`.

    Partition K is shard K, which a worker samples alone, on one thread unless `threads` says more.
    A seed that is left out is drawn now, so that a lost partition comes back the same.
    """
    import dask.dataframe

    for name, value in options.items():
        if value is not None and (name in REFUSED or name.endswith("_out")):
            raise TypeError(f"hgm.dask.sample has no keyword {name!r}")
    if shards is not None and operator.index(shards) < 1:
        raise ValueError(f"shards is {shards}, but must be at least 1")
    given = {name: value for name, value in options.items() if value is not None}
    fixed = {"seed": _native.random_seed(), "threads": 1} | given

    def forecast(shards: int) -> Result:
        dry_run = {**fixed, "dry_run": True, "shard": (0, shards)}
        return _sampling.sampling(model, size, dry_run).run()

    if shards is None:
        whole = forecast(1)
        # Every shard draws all the nodes' θ, which should be the smaller part of its work.
        shards = 1 + int(whole.expected_edges / max(PARTITION_EDGES, whole.nodes))
    # What the workers would refuse is refused now.
    forecast(shards)
    partition = functools.partial(_partition, model, size, shards, fixed | {"quiet": True})
    empty = _frame(np.empty((0, 2), np.int64))
    return dask.dataframe.from_map(partition, range(shards), meta=empty, label="hgm-sample")


def _frame(edges: NDArray[np.int64]) -> Any:
    import pandas

    return pandas.DataFrame(edges, columns=["source", "target"], copy=False)


def _partition(model: Any, size: Any, shards: int, options: dict[str, Any], shard: int) -> Any:
    options = options | {"shard": (shard, shards)}
    batches = _sampling.sample_batches(model, size, dtype=np.uint32, **options)
    return _frame(np.concatenate([np.empty((0, 2), np.uint32), *batches], dtype=np.int64))


def degrees(edges: Any, node_count: int) -> NDArray[np.int64]:
    """Each node's degree, counted where the partitions lie. No edge leaves its worker.

    `edges` has each edge once, between nodes numbered from 0, under `source` and `target`
    or in its only two columns.
    """
    import dask

    if len(edges.columns) != 2:
        edges = edges[["source", "target"]]
    count = dask.delayed(_count, pure=True)
    sums = [count(part, int(node_count)) for part in edges.to_delayed()]
    while len(sums) > 1:
        sums = [dask.delayed(sum, pure=True)(sums[at : at + 4]) for at in range(0, len(sums), 4)]
    return np.asarray(sums[0].compute(), np.int64)


def _count(edges: Any, nodes: int) -> NDArray[np.uint32]:
    counts = np.zeros(nodes, np.uint32)
    for end in (0, 1):
        column = edges.iloc[:, end].to_numpy(np.int64)
        if (largest := column.max(initial=-1)) >= nodes:
            raise ValueError(f"node_count is {nodes}, but an edge has the node {largest}")
        found = np.bincount(column)
        counts[: len(found)] += found.astype(np.uint32)
    return counts


def fit(edges: Any, node_count: int, **options: Any) -> Result:
    """`hgm.fit` of the degrees, which are all that the likelihood needs."""
    return _commands.fit(degrees=degrees(edges, node_count), node_count=node_count, **options)
