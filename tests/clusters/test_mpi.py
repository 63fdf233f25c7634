"""Shards under a real `mpirun`."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

JOB = "sample -n 2e5 --alpha 2 --mean-degree 20"
PARTS = "part-{shard}.parquet"


@pytest.fixture
def mpirun(cli):
    def run(words, ranks=4):
        launcher = ["mpirun", "--oversubscribe", "-n", str(ranks), cli.path]
        as_root = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
        environment = os.environ | (as_root if os.geteuid() == 0 else {})
        words = shlex.split(f"{words} --shard auto -o {PARTS} --json")
        return subprocess.run(
            [*launcher, *words], env=environment, capture_output=True, text=True, timeout=300
        )

    return run


def sampled_anew(done):
    assert done.returncode == 0, done.stderr
    summaries = map(json.loads, done.stdout.splitlines())
    return sorted(summary["shard"] for summary in summaries if not summary["already_written"])


def union(ranks=4):
    return pd.concat([pd.read_parquet(PARTS.format(shard=k)) for k in range(ranks)]).to_numpy()


def identities():
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in Path().iterdir()}


def test_the_union_is_the_graph_and_a_rerun_redoes_only_what_is_missing(cli, mpirun):
    assert sampled_anew(mpirun(f"{JOB} --seed 1")) == ["0/4", "1/4", "2/4", "3/4"]
    cli.run(f"{JOB} --seed 1 -o whole.bin")
    whole = np.fromfile("whole.bin", "<u4").reshape(-1, 2)
    assert np.array_equal(union(), whole)
    cli.run(f"convert {PARTS} joined.bin")
    assert Path("joined.bin").read_bytes() == Path("whole.bin").read_bytes()

    before = identities()
    assert sampled_anew(mpirun(f"{JOB} --seed 1")) == [] and identities() == before
    # One rank died before its part was in place, one before its manifest, and one disk lost bytes.
    Path("part-0.parquet").unlink()
    Path("part-1.parquet.json").unlink()
    os.truncate("part-3.parquet", 1000)
    assert "part-0.parquet: shard 0 of 4 is missing" in cli.error(f"stats {PARTS}")
    assert sampled_anew(mpirun(f"{JOB} --seed 1")) == ["0/4", "1/4", "3/4"]
    assert identities()[Path("part-2.parquet")] == before[Path("part-2.parquet")]
    assert np.array_equal(union(), whole)


@pytest.mark.parametrize(
    ("words", "ranks"), [(f"{JOB} --seed 2", 4), (f"{JOB}.5 --seed 1", 4), (f"{JOB} --seed 1", 5)]
)
def test_parts_of_another_graph_are_refused_and_kept(cli, mpirun, words, ranks):
    sampled_anew(mpirun(f"{JOB} --seed 1"))
    Path("part-2.parquet").unlink()
    Path("part-2.parquet.json").unlink()
    before, refused = identities(), mpirun(words, ranks)
    assert refused.returncode != 0 and "made with other parameters" in refused.stderr
    # The rank whose own part is missing refuses too.
    assert "other parameters" in cli.error(f"{words} --shard 2/{ranks} -o {PARTS}")
    assert identities() == before
    assert len(sampled_anew(mpirun(f"{words} --overwrite", ranks))) == ranks
    assert cli.json(f"stats {PARTS}")["edges"] == cli.json(words)["edges"]


def test_a_changed_input_is_another_graph(cli):
    job = f"sample chung-lu --weights w.txt --seed 1 --shard 0/2 -o {PARTS}"
    np.savetxt("w.txt", np.arange(100) / 10)
    assert not cli.json(job)["already_written"] and cli.json(job)["already_written"]
    np.savetxt("w.txt", np.arange(100)[::-1] / 10)
    assert "checksum" in cli.error(job)


def test_a_wrong_set_is_named(cli, mpirun):
    sampled_anew(mpirun(f"{JOB} --seed 1"))
    cli.run(f"{JOB} --seed 2 --shard 1/4 -o foreign.parquet")
    files = "part-0.parquet part-2.parquet part-3.parquet"
    assert "shard 1 of 4 is missing" in cli.error(f"stats {files}")
    assert "part-2.parquet: it repeats shard 2" in cli.error(f"stats {files} part-2.parquet")
    assert "foreign.parquet: it is not a shard of" in cli.error(f"stats {files} foreign.parquet")
    Path("part-0.parquet.json").unlink()
    assert cli.json(f"stats {PARTS}")["edges"] == cli.json(f"{JOB} --seed 1")["edges"]
    cli.run(f"{JOB} --seed 1 -o whole.parquet")
    assert "whole.parquet: it has no manifest" in cli.error(f"stats {PARTS} whole.parquet")
    Path("part-0.parquet").unlink()
    rest = sum(len(pd.read_parquet(f"part-{index}.parquet")) for index in [1, 2, 3])
    assert cli.json(f"stats {PARTS} --partial")["edges"] == rest
    # The parts' own footers tell the same.
    for manifest in Path().glob("*.json"):
        manifest.unlink()
    assert "shard 0 of 4 is missing" in cli.error("stats part-1.parquet part-2.parquet")
    assert "is not a shard of" in cli.error("stats part-2.parquet foreign.parquet")


@pytest.mark.parametrize(
    "model",
    [
        "-n 5e5 --alpha 2 --mean-degree 16",
        "-n 5e5 --alpha 0.05 --mean-degree 16",
        "-n 1e4 --alpha 2 --beta 5",
        "-n 5e5 --latent pareto --exponent 2.5 --mean-degree 16",
        "-n 5e5 --latent pareto --exponent 2.1 --mean-degree 16",
        "sbm -n 5e5 --blocks 100 --mean-degree 16 --mixing 0.2",
    ],
)
def test_shards_are_within_two_percent_of_each_other(cli, model):
    """Chance alone parts shards of 500,000 edges by 2% with a probability below 1e-20."""
    edges = [cli.json(f"sample {model} --seed 1 --shard {k}/8")["edges"] for k in range(8)]
    assert max(edges) < 1.02 * min(edges)
