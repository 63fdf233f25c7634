"""Takes networks from NumPy, SciPy, pandas, NetworkX and igraph."""

from __future__ import annotations

import io
import itertools
import os
import sys
from collections.abc import Iterable, Mapping, Set
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native, _nodes

END_COLUMNS = [("source", "target"), ("from", "to"), ("src", "dst")]


class Source(NamedTuple):
    """A network as a command takes it."""

    held: _native.Network | bytes
    own_names: list[_nodes.OwnNames]
    # Whether it says itself that it is directed, as a matrix or a list of pairs does not.
    has_arcs: bool = False
    # What it held that a simple graph has no place for, unless the reader will say so.
    set_aside: str = ""


def is_path(value: object) -> bool:
    """Whether this names a file."""
    return isinstance(value, str | os.PathLike)


def is_a(value: object, module: str, name: str) -> bool:
    """`isinstance`, without importing a package that the program does not use."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def to_source(value: Any, columns: Any = None) -> Source:
    """Any network but a `Graph` or a file. `columns` are the two ends in a DataFrame."""
    if is_a(value, "networkx", "Graph"):
        return of_networkx(value)
    if is_a(value, "igraph", "Graph"):
        return of_igraph(value)
    if is_a(value, "pandas", "DataFrame"):
        return of_frame(value, columns)
    if "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(value):
        return of_matrix(value)
    if isinstance(value, Set):
        return of_array(list(value))
    if not isinstance(value, Iterable) or isinstance(value, Mapping | bytes):
        raise TypeError(
            "a network must be a Graph, a file's name, a NetworkX or igraph graph, a SciPy matrix, "
            f"a DataFrame or an array of edges, not {type(value).__name__}"
        )
    return of_array(value)


def of_array(value: Any) -> Source:
    """Numbers are read as their `.npy` file would be. Anything else is pairs of names."""
    rows = value if hasattr(value, "__array__") else list(value)
    try:
        array = np.asarray(rows)
    except ValueError:
        return of_named_pairs(rows)
    is_signed = array.dtype.kind == "i" and array.shape[1:] == (2,) and array.min(initial=0) < 0
    if array.dtype.kind not in "biuf" or array.ndim > 2 or is_signed:
        return of_named_pairs(rows.tolist() if isinstance(rows, np.ndarray) else rows)
    file = io.BytesIO()
    np.save(file, array)
    return Source(file.getvalue(), [])


def of_named_pairs(rows: Iterable[Any]) -> Source:
    """Nodes are numbered in the order in which they appear."""
    places: dict[Any, int] = {}
    ends = []
    for index, row in enumerate(rows):
        if isinstance(row, str) or len(row) != 2 or None in map(_nodes.encode_value, row):
            raise ValueError(f"edge {index} is {row!r}, but must be two nodes")
        ends += [places.setdefault(node, len(places)) for node in row]
    return of_ends(list(places), np.array(ends), None, node_count_stated=False)


def of_frame(frame: Any, columns: Any) -> Source:
    """An edge a row."""
    names = list(frame.columns)
    if columns is None and len(names) > 2 and frame.index.equals(frame.columns):
        import scipy.sparse

        return of_matrix(scipy.sparse.csr_array(frame.to_numpy(dtype=float)), names)
    if columns is None:
        lower = {str(name).lower(): name for name in names}
        known = [[lower[end] for end in ends] for ends in END_COLUMNS if lower.keys() >= {*ends}]
        if not known and len(names) != 2:
            raise ValueError(f"columns is missing, but must be two of {names}")
        columns = known[0] if known else names
    elif isinstance(columns, str):
        columns = [name.strip() for name in columns.split(",")]
    if len(columns) != 2:
        raise ValueError(f"columns is {columns}, but must be two of {names}")
    ends = frame[[name if name in names else column_at(names, name) for name in columns]]
    if (missing := ends.isna().any(axis=1)).any():
        raise ValueError(f"row {missing.idxmax()!r} lacks one of its edge's two nodes")
    if all(dtype.kind in "iuf" for dtype in ends.dtypes):
        source = of_array(np.column_stack([ends.iloc[:, end].to_numpy() for end in (0, 1)]))
    else:
        codes, nodes = sys.modules["pandas"].factorize(ends.to_numpy(dtype=object).ravel())
        source = of_ends(list(nodes), codes, None, node_count_stated=False)
    if len(names) == 2:
        return source
    others = ", ".join(repr(name) for name in names if name not in ends.columns)
    said = [source.set_aside, f"the column{'s' * (len(names) > 3)} {others}"]
    return source._replace(set_aside=", ".join(filter(None, said)))


def column_at(names: list[Any], place: object) -> Any:
    """The column at a place that is counted from 1."""
    if not str(place).isdigit() or not 1 <= int(str(place)) <= len(names):
        raise ValueError(f"columns has {place!r}, but must be two of {names}")
    return names[int(str(place)) - 1]


def of_matrix(matrix: Any, objects: list[Any] | None = None) -> Source:
    """Each entry other than 0 is an edge."""
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"the matrix has the shape {matrix.shape}, but must be square")
    rows = matrix.tocsr()
    weights = missing = 0
    if not np.all(rows.data == 1):
        rows = rows.copy()
        missing = int(np.isnan(rows.data).sum())
        rows.data = np.nan_to_num(rows.data)
        rows.eliminate_zeros()
        weights = int((rows.data != 1).sum())
    columns = _nodes.packed(rows.indices)
    columns = columns.view(np.uint32) if columns.itemsize == 4 else columns.astype(np.uint32)
    edges = rows.indptr.astype(np.uint64), columns
    names, own = (None, []) if objects is None else _nodes.encode_names(objects)
    network = _native.Network(matrix.shape[0], edges, None, names, weights=weights, missing=missing)
    return Source(network, own, False, network.set_aside()[0])


def of_networkx(graph: Any) -> Source:
    """Nodes keep their order, their names and their attributes."""
    places = {node: place for place, node in enumerate(graph)}
    keys = dict.fromkeys(key for _, data in graph.nodes(data=True) for key in data)
    attributes = {key: [value for _, value in graph.nodes(data=key)] for key in keys}
    edges = list(graph.edges(data="weight", default=1))
    ends = np.fromiter((places[end] for edge in edges for end in edge[:2]), np.uint32)
    weights = sum(edge[2] != 1 for edge in edges)
    return of_ends(list(places), ends, graph.is_directed(), attributes, weights=weights)


def of_igraph(graph: Any) -> Source:
    """The attribute `name` holds the nodes' names, unless they came from NetworkX."""
    attributes = {key: graph.vs[key] for key in graph.vs.attributes()}
    names = attributes.pop("_nx_name", None) or attributes.pop("name", None)
    names = names or list(range(graph.vcount()))
    ends = np.fromiter(itertools.chain.from_iterable(graph.get_edgelist()), np.uint32)
    weights = sum(weight != 1 for weight in graph.es["weight"]) if graph.is_weighted() else 0
    return of_ends(names, ends, graph.is_directed(), attributes, weights=weights)


def of_ends(
    objects: list[Any],
    ends: NDArray[Any],
    directed: bool | None,
    attributes: Mapping[Any, list[Any]] | None = None,
    node_count_stated: bool = True,
    weights: int = 0,
) -> Source:
    """`ends` are places in `objects`, two for each edge."""
    names, own = _nodes.encode_names(objects)
    values = _nodes.encode_columns(attributes or {})
    pairs = _nodes.packed(ends, np.uint32).reshape(-1, 2)
    network = _native.Network(
        len(objects), pairs, directed, names, values, node_count_stated, int(weights)
    )
    return Source(network, own, bool(directed), network.set_aside()[0])
