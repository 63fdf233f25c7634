"""Errors, threads, signals, forks and types."""

import inspect
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import hgm
import make_options
import pytest

# Each would take hours.
ENDLESS = [
    "hgm.sample(3e6, alpha=3, beta=3, backend='cpu', output='/dev/null', theta_out='t.txt')",
    "sum(1 for _ in hgm.sample_batches(3e6, alpha=3, beta=3, backend='cpu'))",
    "hgm.centrality(g, measure='betweenness')",
    "hgm.check(g, replicates=10**6)",
    "hgm.study(10**4, alpha=2, beta=5, replicates=10**7)",
    "hgm.sample('configuration', network=g, swaps=1e6)",
    "hgm.ergm.sample(99, terms='edges + triangle', coefficients=[-3, 0.1], burn_in=1e13)",
]


def python(code):
    return subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True)


@pytest.mark.parametrize(
    ("call", "words", "error"),
    [
        (lambda: hgm.sample(9, alpha=-1, beta=1), "sample -n 9 --alpha -1 --beta 1", ValueError),
        (lambda: hgm.sample(1.5, alpha=1), "sample -n 1.5 --alpha 1", ValueError),
        (lambda: hgm.sample("ba", 5, m=9), "sample ba -n 5 -m 9", ValueError),
        (lambda: hgm.stats("none.tsv"), "stats none.tsv", FileNotFoundError),
        (lambda: hgm.stats("bad.mtx"), "stats bad.mtx", ValueError),
        (lambda: hgm.stats("-x"), "stats -- -x", FileNotFoundError),
        (lambda: hgm.convert("bad.mtx", "bad.mtx"), "convert bad.mtx bad.mtx", ValueError),
    ],
)
def test_errors_have_the_commands_messages(cli, call, words, error):
    Path("bad.mtx").write_text("%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 x\n")
    with pytest.raises(error) as caught:
        call()
    assert str(caught.value) == cli.error(words)


def test_pythons_own_mistakes_are_named():
    with pytest.raises(MemoryError, match="needs .* of memory"):
        hgm.sample(1e7, alpha=3, beta=3)
    with pytest.raises(TypeError, match="Did you mean 'mean_degree'"):
        hgm.sample(9, alpha=1, mean_degre=2)
    with pytest.raises(ValueError, match="is not one of er, chung-lu"):
        hgm.sample("smb", 9)
    with pytest.raises(TypeError, match="must be a file's name"):
        hgm.sample("er", 9, p=1, output=sys.stdout)
    with pytest.raises(TypeError, match="True or False"):
        hgm.sample("er", 9, p=1, dry_run="no")
    with pytest.raises(ValueError, match="node 1 has NaN"):
        hgm.sample(theta=[0.5, float("nan")])
    with pytest.raises(ValueError, match="node 0 has 1.5, but each must have a whole number"):
        hgm.fit(degrees=[1.5, 2])


@pytest.mark.parametrize("work", ENDLESS)
def test_ctrl_c_stops_long_work_while_other_threads_run(work):
    """Only a second thread sends the signal, so the work must also have released the GIL."""
    code = f"""
import hgm, os, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
g = hgm.sample(3e5, alpha=2, mean_degree=10, seed=1)
threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    {work}
except KeyboardInterrupt:
    print(hgm.sample("er", 5000, p=0).node_count, os.listdir())
"""
    with python(code) as process:
        try:
            assert process.communicate(timeout=120)[0] == "5000 []\n"
        finally:
            process.kill()


def test_a_handler_that_raises_nothing_stops_nothing():
    seen, old = [], signal.getsignal(signal.SIGUSR1)
    signal.signal(signal.SIGUSR1, lambda *_: seen.append(1))
    timer = threading.Timer(0.01, os.kill, [os.getpid(), signal.SIGUSR1])
    timer.start()
    summary = hgm.sample(3e4, alpha=3, beta=3, backend="cpu", seed=1, keep=False)
    timer.join()
    signal.signal(signal.SIGUSR1, old)
    assert seen and summary.edges > 1e8


def test_threads_and_forked_processes_get_the_same_graphs():
    code = """
import hgm, multiprocessing, concurrent.futures
def triangles(n):
    return hgm.stats(hgm.sample(n, alpha=2, mean_degree=16, seed=1)).triangles
sizes = [100, 1000, 20_000] * 4
expected = list(map(triangles, sizes))
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map(triangles, sizes) == expected)
with concurrent.futures.ThreadPoolExecutor(4) as pool:
    print(list(pool.map(triangles, sizes)) == expected)
"""
    with python(code) as process:
        try:
            assert process.communicate(timeout=120)[0] == "True\nTrue\n"
        finally:
            process.kill()


def test_only_numpy_is_imported():
    code = """
import sys, hgm
print("numpy" in sys.modules)
hgm.fit(hgm.sample(99, alpha=2, beta=5).edges()).table
print({"scipy", "pandas", "networkx", "igraph", "dask", "typing_extensions"} & {*sys.modules})
"""
    assert python(code).communicate()[0] == "False\nset()\n"


def test_help_lists_the_keywords():
    assert "mean_degree" in inspect.signature(hgm.sample).parameters
    assert "replicates: The graphs to sample" in hgm.check.__doc__
    assert all(getattr(hgm, name) for name in hgm.__all__)


def test_the_stubs_are_those_of_the_module(monkeypatch):
    stub = Path(hgm.__file__).with_name("_options.pyi").read_text()
    monkeypatch.chdir(Path(__file__).parents[2])
    assert stub == make_options.options()
    stubtest = ["-m", "mypy.stubtest", "--mypy-config-file", "pyproject.toml", "hgm._native"]
    subprocess.run([sys.executable, *stubtest], check=True)


def test_a_type_checker_sees_results_and_mistakes():
    Path("use.py").write_text(
        """import hgm
a: hgm.Graph = hgm.sample(1e3, alpha=2, mean_degree=16, backend="auto")
b: hgm.Result = hgm.sample("ba", 99, m=2, output="g.tsv")
c: list[hgm.Graph] = hgm.ergm.sample(9, terms="edges", coefficients=[1], count=2)
hgm.centrality(a, measure="page rank")
hgm.fit(a, bayse=True)
"""
    )
    checked = subprocess.run([sys.executable, "-m", "mypy", "use.py"], capture_output=True)
    lines = [
        line.split(":")[1] for line in checked.stdout.decode().splitlines() if "error:" in line
    ]
    assert lines == ["5", "6"], checked.stdout
