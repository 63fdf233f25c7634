"""Shards on a real `dask.distributed` cluster."""

import os
import signal

import dask
import hgm
import numpy as np
import pytest
from distributed import Client, LocalCluster

NODES = 200_000
MODEL = dict(alpha=2, mean_degree=20, seed=1)


@pytest.fixture(scope="module")
def client():
    settings = dict(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with LocalCluster(**settings) as cluster, Client(cluster) as client:
        yield client


def die_once(partition, marker, partition_info=None):
    """Kills the worker that first gets the sixth partition, with all that it holds."""
    if partition_info["number"] == 5 and not marker.exists():
        marker.write_text(str(os.getpid()))
        os.kill(os.getpid(), signal.SIGKILL)
    return partition


def test_the_union_is_the_graph_though_a_worker_is_killed(client, tmp_path):
    graph, edges = hgm.sample(NODES, **MODEL), hgm.dask.sample(NODES, **MODEL, shards=8)
    assert edges.npartitions == 8 and list(edges.columns) == ["source", "target"]

    def risky(name):
        return edges.map_partitions(die_once, tmp_path / name, meta=edges._meta)

    assert np.array_equal(risky("a").compute().to_numpy(), graph.edges())
    assert np.array_equal(hgm.dask.degrees(risky("b"), NODES), graph.degrees())
    killed = {int((tmp_path / name).read_text()) for name in "ab"}
    client.wait_for_workers(2)
    assert len(killed) == 2 and not killed & set(client.run(os.getpid).values())
    assert hgm.dask.fit(edges, NODES).likelihood == hgm.fit(graph).likelihood


def test_nothing_is_sampled_until_it_is_wanted(client):
    edges = hgm.dask.sample(1e9, alpha=2, mean_degree=2000)
    assert edges.npartitions in (1000, 1001)


def test_a_drawn_seed_is_one_seed_and_arrays_travel(client):
    edges = hgm.dask.sample("chung-lu", weights=np.full(5000, 8.0), shards=3)
    assert edges.compute().equals(edges.compute())
    assert edges.source.max().compute() > 4990 and edges[["target"]].compute().shape[1] == 1
    assert not edges.compute().equals(hgm.dask.sample("er", 5000, p=0.0016, shards=3).compute())


def test_degrees_of_parquet_parts(client, tmp_path):
    for shard in range(3):
        hgm.sample(NODES, **MODEL, shard=(shard, 3), output="part-{shard}.parquet")
    edges = dask.dataframe.read_parquet(tmp_path / "part-*.parquet")
    assert np.array_equal(hgm.dask.degrees(edges, NODES), hgm.sample(NODES, **MODEL).degrees())
    with pytest.raises(ValueError, match="node_count is 5, but an edge has"):
        hgm.dask.degrees(edges, 5)


def test_mistakes_are_refused_before_any_work():
    with pytest.raises(ValueError, match="--alpha is -1"):
        hgm.dask.sample(NODES, alpha=-1, beta=1)
    with pytest.raises(ValueError, match="depend on each other"):
        hgm.dask.sample("configuration", degrees=[1, 1], shards=2)
    with pytest.raises(TypeError, match="theta_out"):
        hgm.dask.sample(NODES, **MODEL, theta_out="theta.txt")
