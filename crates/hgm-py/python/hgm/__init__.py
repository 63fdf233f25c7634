"""Exact, fast random graphs on CPU and GPU.

    g = hgm.sample(1_000_000, alpha=2, mean_degree=16, seed=1)
    g.to_scipy()
    hgm.fit(g)

Each function is the `hgm` command of the same name, and its keywords are that command's flags.
"""

import importlib

from ._native import VERSION as __version__

TYPE_CHECKING = False

__all__ = [
    "Batches",
    "Figure",
    "Graph",
    "Note",
    "Result",
    "__version__",
    "bench",
    "centrality",
    "check",
    "communities",
    "compare",
    "convert",
    "dask",
    "devices",
    "draw",
    "embed",
    "ergm",
    "fit",
    "label",
    "read",
    "sample",
    "sample_batches",
    "stats",
    "study",
    "theory",
]

if TYPE_CHECKING:
    from . import dask, ergm
    from ._call import Note
    from ._commands import (
        bench,
        centrality,
        check,
        communities,
        compare,
        convert,
        devices,
        draw,
        embed,
        fit,
        label,
        read,
        stats,
        study,
        theory,
    )
    from ._graph import Graph
    from ._result import Figure, Result
    from ._sampling import Batches, sample, sample_batches
else:
    # The `hgm` command starts in this package, and should not wait for NumPy.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'hgm' has no attribute {name!r}")
        for part in "_call _commands _graph _result _sampling".split():
            members = vars(importlib.import_module(f".{part}", __name__))
            globals().update((name, members[name]) for name in __all__ if name in members)
        importlib.import_module(".dask", __name__)
        importlib.import_module(".ergm", __name__)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
