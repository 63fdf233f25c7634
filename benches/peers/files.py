"""Every format, written and read beside the fastest library that has it.

Graphs have degree 16. A peer's reader ends with its own graph, or a symmetric CSR.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import igraph
import networkit as nk
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
import scipy.io
import scipy.sparse
from case import Case, Goal, Outcome, Words, costs_at_most, faster, memory, spent
from inputs import File, Network, output, read_bin, sampled, symmetric, table, written
from measure import Cost, Timer, call, run, typical
from results import Figure, duration
from sampling import AS_BIN, MAIN, Model, alam, csr_bytes, sparse


class Size:
    """The graphs and files of one size."""

    def __init__(self, name: str, nodes: int):
        self.name, self.model = name, sparse(nodes, 16)
        self.network = Network(n=nodes, alpha=2)
        self.sampling = cache(lambda: typical(alam(self.model.degrees), 1))
        self.file = cache(lambda kind: sampled(kind, **self.model.options, no_header=True))
        self.arrow = cache(lambda: as_arrow(*self.network.pairs().T))


def as_arrow(sources: Any, targets: Any) -> Any:
    """pyarrow's table of edges."""
    return pa.table({"source": sources, "target": targets})


def write_text(edges: Any, path: str) -> None:
    """pyarrow's writer of delimited text, which compresses by the file's name."""
    delimiter = delimiter_of(path)
    options = pa.csv.WriteOptions(include_header=False, delimiter=delimiter, quoting_style="none")
    with pa.output_stream(path) as stream:
        pa.csv.write_csv(edges, stream, options)


def delimiter_of(path: str) -> str:
    """By the extension."""
    return {"csv": ",", "el": " "}.get(path.rpartition(".")[2], "\t")


def sampling_too(size: Size) -> Goal:
    """Ten times the peers' sampling and writing, or twice their writing alone."""

    def figures(outcome: Outcome) -> Iterator[Figure]:
        peer, writing = min(outcome.peers.items(), key=lambda peer: peer[1].seconds)
        sampling: Cost = size.sampling()
        against = f"{peer}: {spent(writing)}, after {duration(sampling.seconds)}"
        for name, cost in outcome.ours.items():
            alone = writing.seconds / cost.seconds
            both = alone + sampling.seconds / cost.seconds
            cells = f"{both:.1f}× ({alone:.1f}×)", "10× (or 2× the writer)"
            yield Figure("", name, spent(cost), against, *cells, max(both / 10, alone / 2))

    return figures


def write(kind: str, size: Size, peer: str, writer: Callable[..., Any], of: Any) -> Case:
    """We sample and write. The peer writes `of`, after Alam et al. have sampled."""
    peers = {peer: call(writer, of, output(kind))}
    name = f"Sample to {kind}, {size.name}"
    return size.model.to_file(name, output(kind), peers=peers, goals=[sampling_too(size)])


def read(name: str, file: File, peers: dict[str, Any], *goals: Goal, **more: Any) -> Case:
    """Each of `peers` is a function of the path."""
    timers: dict[str, Timer] = {peer: call(work, file) for peer, work in peers.items()}
    rust = ["time_commands", "read", file]
    words, wanted = Words("read", file), list(goals) or [faster(2)]
    return Case(f"Read {name}", words, rust, timers, wanted, cli=AS_BIN, **more)


def ours(kind: str, size: Size, peers: dict[str, Any]) -> Case:
    """Reads a file as hgm writes it, without the comments that some peers refuse."""
    return read(f"{kind}, {size.name}", size.file(kind), peers)


def by_networkit(path: str, numbered: bool = True) -> Any:
    """NetworKit's edge-list reader."""
    return nk.graphio.EdgeListReader("\t", 0, continuous=numbered).read(path)


def from_arrow(edges: Any) -> Any:
    """A symmetric CSR from a table of numbers or of names."""
    if pa.types.is_integer(edges[0].type):
        return symmetric(edges[0].to_numpy(), edges[1].to_numpy())
    names = pa.chunked_array(edges[0].chunks + edges[1].chunks).to_pandas()
    return symmetric(*np.split(pd.factorize(names)[0], 2))


def read_text(path: str) -> Any:
    """pyarrow's reader of delimited text, which is the quickest of pandas' too."""
    unnamed = pa.csv.ReadOptions(autogenerate_column_names=True)
    return pa.csv.read_csv(path, unnamed, pa.csv.ParseOptions(delimiter=delimiter_of(path)))


def shuffled(prefix: str = "") -> File:
    """A TSV with its rows, and each row's ends, in random order."""

    def write(path: str) -> None:
        rng = np.random.default_rng(1)
        ends = rng.permuted(rng.permutation(LARGE.network.pairs()), axis=1).T
        write_text(as_arrow(*(prefix + pd.Series(end).astype(str) for end in ends)), path)

    return written("tsv", write)


def as_edges(kind: str, size: Size) -> Case:
    """Converts a TSV, beside pyarrow doing no more than copy its table."""
    paths = size.file("tsv"), output(kind)
    peer = call(lambda old, new: pa.parquet.write_table(read_text(old), new), *paths)
    rust = ["time_commands", "convert", *paths]
    name, peers = (f"Convert tsv to {kind}, {size.name}", {"pyarrow, with no graph": peer})
    return Case(name, Words("convert", *paths), rust, peers, [faster(2, ())])


def ten_times(small: Case, model: Model) -> Case:
    """Allows for the longer numbers of the larger file."""
    file = sampled("tsv", **model.options, no_header=True)
    cost = costs_at_most(1, small, lambda: 11.5, "its time a byte")
    peers = {"NetworKit": by_networkit}
    return read("tsv, n = 10⁷", file, peers, faster(5), cost, large=True)


LARGE, MEDIUM = Size("n = 10⁶", 10**6), Size("n = 3·10⁵", 300_000)
SMALL = Size("n = 10⁵", 10**5)
ARROW = {"pyarrow and SciPy": lambda path: from_arrow(read_text(path))}
save_npz = partial(scipy.sparse.save_npz, compressed=False)
lower = cache(lambda: scipy.sparse.tril(MEDIUM.network.scipy()))

WRITING = [
    MAIN.to_file(
        "Sample to tsv, n = 10⁶",
        output("tsv"),
        peers={"Alam et al. and its writer": alam(MAIN.degrees, output("txt"))},
        goals=[faster(10)],
    ),
    *(
        write(kind, MEDIUM, "pyarrow", write_text, MEDIUM.arrow)
        for kind in ("csv", "el", "tsv.zst")
    ),
    write("tsv.gz", SMALL, "pyarrow", write_text, SMALL.arrow),
    write("bin", LARGE, "NumPy", np.ndarray.tofile, LARGE.network.pairs),
    write("npy", LARGE, "NumPy", lambda a, to: np.save(to, a), LARGE.network.pairs),
    write("npz", LARGE, "SciPy", lambda a, to: save_npz(to, a), LARGE.network.scipy),
    write("parquet", LARGE, "pyarrow", pa.parquet.write_table, LARGE.arrow),
    write(
        "mtx",
        MEDIUM,
        "SciPy",
        lambda a, to: scipy.io.mmwrite(to, a, field="pattern", symmetry="symmetric"),
        lower,
    ),
    write(
        "metis", MEDIUM, "NetworKit", nk.graphio.METISGraphWriter().write, MEDIUM.network.networkit
    ),
    write("graphml", SMALL, "igraph", igraph.Graph.write_graphml, SMALL.network.igraph),
    write("gml", SMALL, "NetworKit", nk.graphio.GMLGraphWriter().write, SMALL.network.networkit),
    as_edges("parquet", LARGE),
]

TSV = read(
    "tsv, n = 10⁶",
    LARGE.file("tsv"),
    {"NetworKit": by_networkit},
    faster(5),
    memory(lambda: 3 * csr_bytes(MAIN)(), "3× the CSR"),
)
NAMED = shuffled("user")
SQUARE = table(lambda: np.random.default_rng(1).random((2000, 2000)) < 0.05)

READING = [
    TSV,
    ten_times(TSV, sparse(1e7, 16)),
    read("tsv, n = 10⁶, unsorted", shuffled(), ARROW),
    read(
        "tsv, n = 10⁶, named",
        NAMED,
        ARROW,
        slower={
            "NetworKit": call(by_networkit, NAMED, False),
            "igraph": call(igraph.Graph.Read_Ncol, NAMED, directed=False),
        },
    ),
    read(
        "tsv.gz, n = 10⁶",
        written("tsv.gz", lambda to: run("sh", "-c", 'gzip -1 <"$0" >"$1"', TSV.rust[2], to)),
        ARROW,
    ),
    *(ours(kind, MEDIUM, ARROW) for kind in ("tsv.zst", "csv", "el")),
    ours("bin", LARGE, {"NumPy and SciPy": lambda path: symmetric(*read_bin(path).T)}),
    ours("npy", LARGE, {"NumPy and SciPy": lambda path: symmetric(*np.load(path).T)}),
    ours("npz", LARGE, {"SciPy, unchecked": scipy.sparse.load_npz}),
    ours(
        "parquet",
        LARGE,
        {"pyarrow and SciPy": lambda path: from_arrow(pa.parquet.read_table(path))},
    ),
    ours("mtx", MEDIUM, {"SciPy": lambda path: scipy.io.mmread(path).tocsr()}),
    ours("metis", MEDIUM, {"NetworKit": nk.graphio.METISGraphReader().read}),
    ours("graphml", SMALL, {"igraph": igraph.Graph.Read_GraphML}),
    read(
        "gml, n = 10⁵",
        written("gml", lambda to: nk.graphio.GMLGraphWriter().write(SMALL.network.networkit(), to)),
        {"NetworKit": nk.graphio.GMLGraphReader().read, "igraph": igraph.Graph.Read_GML},
    ),
    read(
        "pajek, n = 10⁵",
        written("net", lambda to: SMALL.network.igraph().write_pajek(to)),
        {"igraph": igraph.Graph.Read_Pajek},
    ),
    read(
        "a matrix, n = 2000",
        SQUARE,
        {"NumPy and SciPy": lambda path: symmetric(*np.loadtxt(path, np.int8).nonzero())},
    ),
]
