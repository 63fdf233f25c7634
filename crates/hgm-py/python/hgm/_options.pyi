"""The keywords of each command. `python tests/python/make_options.py` prints this file."""

from collections.abc import Hashable, Iterable, Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias, TypedDict, type_check_only

import numpy as np
from numpy.typing import ArrayLike

from ._result import Result

File: TypeAlias = str | PathLike[str]
Real: TypeAlias = float | np.integer[Any] | np.floating[Any]
Count: TypeAlias = Real | str
Numbers: TypeAlias = File | ArrayLike
# A Graph, files, or any other package's graph, matrix, table or array.
Network: TypeAlias = Any
Labels: TypeAlias = File | Result | Iterable[Any]

@type_check_only
class DevicesOptions(TypedDict, total=False):
    quiet: bool | None
    q: bool | None
    threads: Count | None

@type_check_only
class ReadOptions(DevicesOptions, total=False):
    directed: bool | None
    node_count: Count | None
    nodes: Any | None
    from_: str | None
    columns: str | Sequence[Hashable] | None
    first_row: Literal["header", "data"] | None
    encoding: str | None
    partial: bool | None

@type_check_only
class SampleOptions(DevicesOptions, total=False):
    nodes: Count | Any | None
    n: Count | None
    mean_degree: Real | Count | None
    theta: Numbers | None
    like: Network | None
    node_count: Count | None
    fit: File | Result | None
    latent: str | Sequence[str] | None
    alpha: Real | Iterable[Real] | None
    beta: Real | None
    low: Real | None
    high: Real | None
    shape: Real | None
    sigma: Real | None
    exponent: Real | None
    scale: Real | None
    max_degree: Real | None
    format: str | None
    no_header: bool | None
    both_directions: bool | None
    edge_weights: str | Sequence[str] | None
    nodes_out: File | None
    theta_out: File | None
    latent_out: File | None
    degrees_out: File | None
    labels_out: File | None
    plot: File | None
    seed: Count | None
    backend: Literal["auto", "cpu", "gpu"] | None
    shard: str | tuple[int, int] | None
    overwrite: bool | None
    probability: Real | None
    p: Real | None
    weights: Numbers | None
    sizes: Numbers | None
    blocks: Count | None
    k: Count | None
    probabilities: Numbers | None
    within: Real | None
    between: Real | None
    mixing: Real | None
    inside: Numbers | None
    outside: Numbers | None
    steps: Numbers | None
    widths: Real | Iterable[Real] | None
    dimensions: Count | None
    intercept: Real | None
    spread: Real | None
    attributes: Count | None
    affinity: Numbers | None
    share: Real | Iterable[Real] | None
    fitness: Literal["uniform", "exponential", "pareto"] | None
    rule: Literal["product", "threshold"] | None
    threshold: Real | None
    edges_per_node: Count | None
    m: Count | None
    initial_nodes: Count | None
    generations: Count | None
    replication: Count | None
    degrees: Numbers | None
    network: Network | None
    swaps: Real | None
    from_: str | None
    columns: str | Sequence[Hashable] | None
    first_row: Literal["header", "data"] | None
    encoding: str | None
    partial: bool | None
    directed: bool | None

@type_check_only
class ConvertOptions(ReadOptions, total=False):
    format: str | None
    no_header: bool | None
    both_directions: bool | None
    edge_weights: str | Sequence[str] | None
    nodes_out: File | None
    seed: Count | None

@type_check_only
class StatsOptions(ReadOptions, total=False):
    plot: File | None
    diameter: bool | None
    labels: Labels | None
    attribute: str | None

@type_check_only
class TheoryOptions(DevicesOptions, total=False):
    nodes: Count | None
    mean_degree: Real | None
    pmf: bool | None
    plot: File | None
    latent: str | Sequence[str] | None
    alpha: Real | None
    beta: Real | None
    low: Real | None
    high: Real | None
    shape: Real | None
    sigma: Real | None
    exponent: Real | None
    scale: Real | None
    max_degree: Real | None

@type_check_only
class FitOptions(ReadOptions, total=False):
    degrees: Numbers | None
    em: bool | None
    bayes: bool | None
    seed: Count | None
    theta_out: File | None
    labels_out: File | None
    save: File | None
    plot: File | None
    model: Literal["hierarchical", "er", "sbm", "dcsbm", "additive"] | None
    latent: str | Sequence[str] | None
    max_degree: Real | None
    k: Count | None
    labels: Labels | None
    attribute: str | None

@type_check_only
class CheckOptions(ReadOptions, total=False):
    null: Literal["fit", "degrees"] | None
    replicates: Count | None
    seed: Count | None
    plot: File | None
    model: Literal["hierarchical", "er", "sbm", "dcsbm", "additive"] | None
    latent: str | Sequence[str] | None
    max_degree: Real | None
    k: Count | None
    labels: Labels | None
    attribute: str | None

@type_check_only
class CompareOptions(ReadOptions, total=False):
    node_counts: Count | Iterable[Count] | None
    plot: File | None

@type_check_only
class StudyOptions(DevicesOptions, total=False):
    nodes: Count | Iterable[Count] | None
    alpha: Real | None
    beta: Real | None
    mean_degree: Real | None
    replicates: Count | None
    em: bool | None
    seed: Count | None
    plot: File | None

@type_check_only
class CentralityOptions(ReadOptions, total=False):
    measure: Literal["degree", "eigenvector", "pagerank", "hits", "closeness", "betweenness"] | None
    top: Count | None
    damping: Real | None
    personalise: Hashable | Iterable[Hashable] | None
    personalize: Hashable | Iterable[Hashable] | None
    error: Real | None
    seed: Count | None
    normalise: bool | None
    normalize: bool | None
    output: File | None
    o: File | None
    plot: File | None

@type_check_only
class CommunitiesOptions(ReadOptions, total=False):
    k: Count | None
    method: Literal["spectral", "score", "score+", "sweep"] | None
    seed: Count | None
    output: File | None
    o: File | None
    plot: File | None
    around: Hashable | Iterable[Hashable] | None
    max_size: Count | None
    damping: Real | None
    tolerance: Real | None
    labels: Labels | None
    attribute: str | None

@type_check_only
class LabelOptions(ReadOptions, total=False):
    known: Labels | None
    labels: Labels | None
    attribute: str | None
    balance: bool | None
    output: File | None
    o: File | None
    plot: File | None

@type_check_only
class EmbedOptions(ReadOptions, total=False):
    dimensions: Count | None
    d: Count | None
    regularisation: Real | None
    regularization: Real | None
    output: File | None
    o: File | None
    plot: File | None
    labels: Labels | None
    attribute: str | None

@type_check_only
class DrawOptions(ReadOptions, total=False):
    title: str | None
    size: Literal["degree", "eigenvector", "pagerank", "hits", "closeness", "betweenness"] | None
    k: Count | None
    method: Literal["spectral", "score", "score+", "sweep"] | None
    seed: Count | None
    labels: Labels | None
    attribute: str | None
    output: File | None
    o: File | None

@type_check_only
class BenchOptions(DevicesOptions, total=False):
    nodes: Count | None
    n: Count | None
    dense_nodes: Count | None
    seed: Count | None

@type_check_only
class ErgmFitOptions(ReadOptions, total=False):
    goodness: bool | None
    plot: File | None
    replicates: Count | None
    model: Literal["p1", "p2"] | None
    within: str | None
    between: str | None
    allowed: Network | None
    forbidden: Network | None
    seed: Count | None
    chains: Count | None
    proposal: Literal["mixed", "tnt"] | None
    precision: Real | None
    max_proposals: Count | None
    pseudo_likelihood: bool | None

@type_check_only
class ErgmSampleOptions(ReadOptions, total=False):
    coefficients: Real | Iterable[Real] | None
    fit: File | Result | None
    like: Network | None
    terms: str | None
    model: Literal["p1", "p2"] | None
    within: str | None
    between: str | None
    allowed: Network | None
    forbidden: Network | None
    format: str | None
    no_header: bool | None
    both_directions: bool | None
    edge_weights: str | Sequence[str] | None
    nodes_out: File | None
    plot: File | None
    seed: Count | None
    chains: Count | None
    proposal: Literal["mixed", "tnt"] | None
    burn_in: Count | None
    interval: Count | None
