"""The files and graphs that cases share. Each is made once, when first wanted."""

import json
import tempfile
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import igraph
import networkit as nk
import numpy as np
import scipy.sparse
from measure import HGM, TARGET, Cost, call, run, typical

SCRATCH = tempfile.TemporaryDirectory(dir=TARGET)

File = Callable[[], str]


def flags(options: dict[str, Any]) -> Iterator[Any]:
    """Python's keywords as the command line's flags."""
    for name, value in options.items():
        if value is not False:
            yield f"-{name}" if len(name) == 1 else "--" + name.replace("_", "-")
        if isinstance(value, list):
            yield ",".join(map(str, value))
        elif not isinstance(value, bool):
            yield value


def output(extension: str) -> File:
    """A path with no file, since one that replaces another is synced to the disk."""

    def path() -> str:
        file = Path(SCRATCH.name, f"output.{extension}")
        file.unlink(missing_ok=True)
        return str(file)

    return path


def written(extension: str, write: Callable[[str], object]) -> File:
    """A file that `write` makes."""

    @cache
    def path() -> str:
        file = f"{tempfile.mkdtemp(dir=SCRATCH.name)}/input.{extension}"
        write(file)
        return file

    return path


def table(values: Callable[[], Any], style: str = "%d", header: str = "") -> File:
    """A TSV file of an array."""
    return written(
        "tsv", lambda path: np.savetxt(path, values(), style, "\t", "\n", header, "", "")
    )


def sample(*model: str, **options: Any) -> Any:
    """The summary of `hgm sample`."""
    words = flags(options | {"seed": 1, "backend": "cpu", "json": True, "quiet": True})
    return json.loads(run(HGM, "sample", *model, *words))


def sampled(extension: str, *model: str, **options: Any) -> File:
    """A file that `hgm sample` writes."""
    return written(extension, lambda path: sample(*model, **options, output=path))


def symmetric(sources: Any, targets: Any) -> Any:
    """SciPy's CSR of some edges."""
    ends = np.concatenate([sources, targets]), np.concatenate([targets, sources])
    return scipy.sparse.csr_array((np.ones(len(ends[0]), bool), ends))


def read_bin(path: str) -> Any:
    """The pairs of a `bin` file."""
    return np.fromfile(path, np.int32).reshape(-1, 2)


class Network:
    """A sampled graph of mean degree 16. Each method gives a library's form of it."""

    def __init__(self, *model: str, n: int, directed: bool = False, **options: Any):
        self.nodes, self.directed = n, directed
        self.reading = {"node_count": n, "directed": directed}

        def write(path: str) -> None:
            sample(*model, n=n, mean_degree=16, **options, output=path)
            if directed:
                np.random.default_rng(1).permuted(read_bin(path), axis=1).tofile(path)

        self.path = written("bin", write)
        self.pairs = cache(lambda: read_bin(self.path()))
        self.igraph, self.networkit = cache(self._igraph), cache(self._networkit)
        self.scipy = cache(self._scipy)
        self.loading = cache(self._loading)

    def _igraph(self) -> Any:
        return igraph.Graph(self.nodes, self.pairs(), directed=self.directed)

    def _networkit(self) -> Any:
        graph = nk.Graph(self.nodes, directed=self.directed)
        graph.addEdges(tuple(np.ascontiguousarray(self.pairs().T, np.uint64)))
        return graph

    def _scipy(self) -> Any:
        matrix = symmetric(*self.pairs().T).astype(float)
        matrix.resize(self.nodes, self.nodes)
        return matrix

    def _loading(self) -> Cost:
        """The quickest way that a peer has from the file to a CSR."""
        return typical(call(lambda path: symmetric(*read_bin(path).T), self.path), 0.2)
