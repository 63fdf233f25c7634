"""A graph in memory, and its ways out to other packages."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native, _nodes
from ._result import Result

# SciPy keeps a matrix's indices as they are only if they and its offsets have one signed type.
MOST_INT32 = 2**31 - 1


class Graph:
    """A simple graph that never changes. `hgm.sample` and `hgm.read` make one.

    Arrays and matrices number the nodes from 0, in the order of `names`.
    """

    theta: NDArray[np.float64] | None
    """What each node drew: θ, or a row of latent values where the model has several."""
    labels: NDArray[np.int64] | None
    """Each node's community, if it was sampled from a model that has any."""
    summary: Result | None
    """What the command that sampled it reports, its `seed` included."""

    _network: _native.Network
    _own_names: list[_nodes.OwnNames]

    def __init__(self) -> None:
        raise TypeError("hgm.read makes a Graph of a file or of another package's graph")

    @classmethod
    def _of(
        cls,
        network: _native.Network,
        latent: NDArray[np.float64] | None,
        labels: NDArray[np.integer[Any]] | None,
        summary: Result | None,
        own_names: list[_nodes.OwnNames],
    ) -> Graph:
        graph = object.__new__(cls)
        if latent is not None and len(latent) > network.nodes:
            latent = latent.reshape(network.nodes, -1)
        graph.theta, graph.labels = (latent, None if labels is None else labels.astype(np.int64))
        graph._network, graph.summary, graph._own_names = network, summary, own_names
        return graph

    @property
    def node_count(self) -> int:
        """The number of nodes."""
        return self._network.nodes

    @property
    def edge_count(self) -> int:
        """The number of edges, each counted once, or of arcs."""
        return self._network.edges

    @property
    def directed(self) -> bool:
        """Whether the edges are arcs."""
        return self._network.directed

    @cached_property
    def names(self) -> Sequence[Any]:
        """What each node is called."""
        return _nodes.decode_names(self._network.names(), self._own_names)

    @cached_property
    def attributes(self) -> dict[str, list[Any]]:
        """What else is known of the nodes, with None where a node has no value."""
        return {
            name: _nodes.typed([None if text is None else _nodes.decode(text) for text in values])
            for name, values in self._network.attributes()
        }

    def degrees(self) -> NDArray[np.int64]:
        """Each node's degree, or out-degree."""
        return np.diff(self._network.csr()[0]).view(np.int64)

    def edges(self) -> NDArray[np.int64]:
        """An (m, 2) array of each edge once as (i, j) with j < i, or of each arc. It is sorted."""
        return self._network.pairs()

    def to_scipy(self, dtype: DTypeLike = np.float64, copy: bool = False) -> Any:
        """The adjacency matrix as a `scipy.sparse.csr_array`, symmetric unless directed.

        Below 2³¹ entries its `indices` are the graph's own, and so read-only. Give `copy=True`
        for a matrix whose pattern can be changed in place.
        """
        import scipy.sparse

        offsets, columns = self._network.csr()
        indices: NDArray[np.signedinteger[Any]]
        if max(len(columns), self.node_count) <= MOST_INT32:
            indices = columns.view(np.int32).copy() if copy else columns.view(np.int32)
        else:
            indices = columns.astype(np.int64)
        ones = self._network.ones() if dtype is np.float64 else np.ones(len(columns), dtype)
        parts = ones, indices, offsets.astype(indices.dtype)
        matrix = scipy.sparse.csr_array(parts, shape=(self.node_count,) * 2, copy=False)
        matrix.has_canonical_format = True
        return matrix

    def to_numpy(self, dtype: DTypeLike = np.float64) -> NDArray[Any]:
        """The dense adjacency matrix."""
        matrix = np.zeros((self.node_count,) * 2, dtype)
        matrix[tuple(self.to_edge_index())] = 1
        return matrix

    def to_edge_index(self) -> NDArray[np.int64]:
        """PyTorch Geometric's `edge_index`: a (2, entries) array, with an edge both ways round."""
        return self._network.edge_index()

    def to_pyg(self) -> Any:
        """A `torch_geometric.data.Data` with `edge_index`, `num_nodes` and, as `y`, the labels."""
        import torch
        from torch_geometric.data import Data

        index = torch.from_numpy(self.to_edge_index())
        labels = None if self.labels is None else torch.tensor(self.labels)
        return Data(edge_index=index, y=labels, num_nodes=self.node_count)

    def to_pandas(self) -> Any:
        """A DataFrame of the edges, with their nodes' names under `source` and `target`."""
        import pandas

        edges = self.edges()
        if self.names != range(self.node_count):
            edges = _nodes.as_array(self.names)[edges]
        return pandas.DataFrame(edges, columns=["source", "target"], copy=False)

    def to_networkx(self) -> Any:
        """A NetworkX graph, with the nodes' names and attributes."""
        import networkx

        graph = networkx.DiGraph() if self.directed else networkx.Graph()
        names, columns = list(self.names), self.attributes | self._drawn()
        graph.add_nodes_from(
            (name, {key: all[node] for key, all in columns.items() if all[node] is not None})
            for node, name in enumerate(names)
        )
        graph.add_edges_from((names[tail], names[head]) for tail, head in self._pairs())
        return graph

    def to_igraph(self) -> Any:
        """An igraph graph, with the nodes' names as `name` or, if that is taken, as `_nx_name`."""
        import igraph

        columns = self.attributes | self._drawn()
        if self.names != range(self.node_count):
            columns["_nx_name" if "name" in columns else "name"] = list(self.names)
        return igraph.Graph(
            self.node_count, list(self._pairs()), directed=self.directed, vertex_attrs=columns
        )

    def _pairs(self) -> Iterable[tuple[int, int]]:
        return zip(*self.edges().T.tolist(), strict=True)

    def _drawn(self) -> dict[str, list[Any]]:
        drawn = {"theta": self.theta, "label": self.labels}
        return {key: all.tolist() for key, all in drawn.items() if all is not None}

    def _with_drawn_attributes(self) -> Graph:
        network = self._network.with_attributes(_nodes.encode_columns(self._drawn()))
        return Graph._of(network, None, None, None, self._own_names)

    def __eq__(self, other: object) -> bool:
        """Whether the nodes have the same names in the same order, and the same edges."""
        if not isinstance(other, Graph):
            return NotImplemented
        same_rows = all(
            np.array_equal(self._network.csr()[at], other._network.csr()[at]) for at in (0, 1)
        )
        return same_rows and self.directed == other.directed and [*self.names] == [*other.names]

    def __repr__(self) -> str:
        kind = "arcs" if self.directed else "edges"
        return f"<hgm.Graph of {self.node_count:,} nodes and {self.edge_count:,} {kind}>"

    def _repr_html_(self) -> str | None:
        return None if self.summary is None else self.summary._tables()

    def __reduce__(self) -> tuple[Any, ...]:
        network, names = self._network, self._network.names()
        parts = (network.nodes, network.csr(), network.directed, names, network.attributes())
        flags = network.node_count_stated, *network.set_aside()[1:]
        return _restore, (parts, flags, (self.theta, self.labels, self.summary, self._own_names))


def _restore(parts: Any, flags: Any, rest: Any) -> Graph:
    nodes, rows, directed, names, attributes = parts
    if isinstance(names, range):
        names = np.arange(nodes, dtype=np.uint64) + np.uint64(names.start) if names.start else None
    elif isinstance(names, np.ndarray):
        names = _nodes.packed(names)
    rows = tuple(map(_nodes.packed, rows))
    network = _native.Network(nodes, rows, directed, names, attributes, *flags)
    return Graph._of(network, *rest)
