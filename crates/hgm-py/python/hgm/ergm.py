"""Exponential random graph models, with statnet's terms."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, overload

from ._call import Call
from ._flags import documented
from ._graph import Graph
from ._result import Result

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import Count, ErgmFitOptions, ErgmSampleOptions, File, Network

__all__ = ["fit", "sample"]


@documented("ergm", "fit")
def fit(network: Network, /, terms: str | None = None, **options: Unpack[ErgmFitOptions]) -> Result:
    """Estimates an ERGM's coefficients. `hgm.ergm.sample(fit=result)` samples the model.

    hgm.ergm.fit(network, "edges + nodematch('club') + gwesp(0.25, fixed=TRUE)")
    """
    return Call("ergm", "fit", options={"terms": terms, **options}).reading(network).run()


@overload
def sample(
    n: Count | None = ...,
    *,
    output: File,
    count: Count | None = ...,
    **options: Unpack[ErgmSampleOptions],
) -> Result: ...
@overload
def sample(
    n: Count | None = ...,
    *,
    keep: Literal[False],
    count: Count | None = ...,
    **options: Unpack[ErgmSampleOptions],
) -> Result: ...
@overload
def sample(
    n: Count | None = ..., *, count: Count, **options: Unpack[ErgmSampleOptions]
) -> list[Graph]: ...
@overload
def sample(n: Count | None = ..., **options: Unpack[ErgmSampleOptions]) -> Graph: ...
@documented("ergm", "sample")
def sample(
    n: Count | None = None, *, keep: bool | None = None, **options: Any
) -> Graph | list[Graph] | Result:
    """Draws a graph from an ERGM or, with `count`, a list of them.

        hgm.ergm.sample(200, terms="edges + gwesp(0.25, fixed=TRUE)", coefficients=[-5, 1])

    With `output` or `keep=False` it returns the summary of their statistics instead.
    """
    call = Call("ergm", "sample", options={"n": n, **options})
    if not call.keeps(keep):
        return call.run()
    return call.graphs()[0] if options.get("count") is None else call.graphs()
