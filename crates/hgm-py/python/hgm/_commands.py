"""The commands that read, measure and fit networks."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ._call import Call
from ._flags import documented
from ._graph import Graph
from ._result import Result

if TYPE_CHECKING:
    from collections.abc import Sequence

    from typing_extensions import Unpack

    from . import _options
    from ._options import Count, File, Network


@documented("read")
def read(network: Network, /, **options: Unpack[_options.ReadOptions]) -> Graph:
    """Makes a `Graph` of a file, of several, or of another package's graph.

    Every function that takes a network takes all that this does: a path, a NetworkX or igraph
    graph, a SciPy matrix, a DataFrame of edges, or an array of edges or of adjacencies.
    """
    return Call("read", options=options).reading(network).graphs()[0]


@documented("convert")
def convert(
    network: Network, /, output: File, **options: Unpack[_options.ConvertOptions]
) -> Result:
    """Writes a network to a file, in the format that its extension names.

    GraphML, GML and `nodes_out` also take a sampled graph's θ and labels.
    """
    formats = {options.get("format"), *Path(output).name.lower().split(".")[1:]}
    if isinstance(network, Graph) and (options.get("nodes_out") or formats & {"graphml", "gml"}):
        network = network._with_drawn_attributes()
    return Call("convert", options={**options, "output": output}).reading(network).run()


@documented("stats")
def stats(network: Network, /, **options: Unpack[_options.StatsOptions]) -> Result:
    """Describes a network: its size, degrees, components, clustering and known groups."""
    return Call("stats", options=options).reading(network).run()


@documented("theory")
def theory(n: Count | None = None, **options: Unpack[_options.TheoryOptions]) -> Result:
    """Gives the model's exact degree law and expected counts."""
    return Call("theory", options={"n": n, **options}).run()


@documented("fit")
def fit(network: Network | None = None, /, **options: Unpack[_options.FitOptions]) -> Result:
    """Fits a model to a network, or to `degrees`: by default, α and β with 95% intervals.

    The result's `table` has each node's θ or block, and `hgm.sample(fit=result)` samples it.
    """
    call = Call("fit", options=options)
    return (call if network is None else call.reading(network)).run()


@documented("check")
def check(network: Network, /, **options: Unpack[_options.CheckOptions]) -> Result:
    """Tests whether a model fits a network."""
    return Call("check", options=options).reading(network).run()


@documented("compare")
def compare(
    first: Network, second: Network, /, **options: Unpack[_options.CompareOptions]
) -> Result:
    """Tests whether two networks, of any sizes, share α and β."""
    return Call("compare", options=options).reading(first, "first").reading(second, "second").run()


@documented("study")
def study(
    n: Count | Sequence[Count] | None = None, **options: Unpack[_options.StudyOptions]
) -> Result:
    """Measures the estimators' bias, error, skew and coverage by simulation."""
    return Call("study", options={"n": n, **options}).run()


@documented("centrality")
def centrality(network: Network, /, **options: Unpack[_options.CentralityOptions]) -> Result:
    """Scores how central each node is. The scores are in the result's `table`."""
    return Call("centrality", options=options).reading(network).run()


@documented("communities")
def communities(network: Network, /, **options: Unpack[_options.CommunitiesOptions]) -> Result:
    """Finds a network's communities, or the one `around` a node, as the result's `table`."""
    return Call("communities", options=options).reading(network).run()


@documented("label")
def label(network: Network, /, **options: Unpack[_options.LabelOptions]) -> Result:
    """Spreads a few `known` labels over a network. All are in the result's `table`."""
    return Call("label", options=options).reading(network).run()


@documented("embed")
def embed(network: Network, /, **options: Unpack[_options.EmbedOptions]) -> Result:
    """Gives each node spectral coordinates. They are in the result's `table`."""
    return Call("embed", options=options).reading(network).run()


@documented("draw")
def draw(network: Network, /, **options: Unpack[_options.DrawOptions]) -> Result:
    """Draws a network, coloured by community and sized by centrality. `plot()` has the picture."""
    return Call("draw", options=options).reading(network).run()


@documented("devices")
def devices(**options: Unpack[_options.DevicesOptions]) -> Result:
    """Lists the CPU and the GPU adapters, best first."""
    return Call("devices", options=options).run()


@documented("bench")
def bench(**options: Unpack[_options.BenchOptions]) -> Result:
    """Times every backend on sparse and dense graphs, and checks that they agree."""
    return Call("bench", options=options).run()
