"""Theory, fits and checks of the hierarchical model, which no peer has."""

from case import LIBRARIES, Case, Words, memory, within
from inputs import Network
from sampling import AS_CSR

LARGE, SMALL = Network(n=10**6, alpha=2), Network(n=1000, alpha=2)
OTHER = Network(n=10**6, alpha=2.5)

CASES = [
    Case(
        "Fit, n = 10⁶",
        Words("fit", LARGE),
        ["time_commands", "fit", LARGE.path],
        goals=[within(0.05, LIBRARIES), memory(lambda: 1e9, "1 GB")],
    ),
    Case(
        "Compare, n = 10⁶",
        Words("compare", LARGE, OTHER),
        ["time_commands", "compare", LARGE.path, OTHER.path],
    ),
    *(
        Case(
            f"Check, n = {name}",
            Words("check", network, seed=1),
            ["time_commands", "check", network.path],
            goals=[within(seconds)],
            large=network is LARGE,
        )
        for name, network, seconds in [("1000", SMALL, 1), ("10⁶", LARGE, 60)]
    ),
    Case(
        "A look-alike of 10⁶ nodes, from 1000",
        Words("sample", like=SMALL.path, n=10**6, seed=1, backend="cpu"),
        ["time_commands", "like", SMALL.path, 10**6],
        cli=AS_CSR,
    ),
    Case(
        "Theory with the degree law, n = 10⁶, Beta(2, 5)",
        Words("theory", n=10**6, alpha=2, beta=5),
        ["time_commands", "theory", 10**6, "beta:2,5"],
        goals=[within(0.05)],
    ),
    Case(
        "Study of 1000 replicates, n = 100",
        Words("study", n=100, alpha=2, beta=5, replicates=1000, seed=1),
        ["time_commands", "study", 100, "beta:2,5", 1000],
        goals=[within(0.3)],
    ),
]
