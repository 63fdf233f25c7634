"""Each way of installing hgm, outside the checkout, runs the main job.

The builds share one folder and are not optimised, which keeps them to a minute or two each.
"""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
JOB = "sample -n 1e4 --alpha 2 --mean-degree 16 --seed 1"
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {
    "CARGO_TARGET_DIR": str(ROOT / "target" / "install"),
    "CARGO_PROFILE_RELEASE_OPT_LEVEL": "0",
    "CARGO_PROFILE_RELEASE_LTO": "off",
}
PROGRAM = """
use hgm_graphs::{Backend, Hierarchical};

fn main() -> hgm_graphs::Result<()> {
    let model = Hierarchical::with_mean_degree(10_000, 2.0, 16.0)?;
    println!("{}", hgm_graphs::sample(&model, 1, Backend::Auto)?.edges());
    Ok(())
}
"""


def run(*command, cwd=None):
    words = [str(word) for word in command]
    return subprocess.check_output(words, cwd=cwd, env=ENVIRONMENT, text=True)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A new repository of the working tree's files."""
    # Cargo takes a git source never to change, and would reuse what an earlier run built.
    for built in Path(ENVIRONMENT["CARGO_TARGET_DIR"]).glob("release/.fingerprint/hgm-*"):
        shutil.rmtree(built)
    copy = tmp_path_factory.mktemp("repository")
    author = ["-c", "user.name=hgm", "-c", "user.email=hgm@example.invalid"]
    run("git", "init", "--quiet", cwd=copy)
    run("git", "--git-dir", copy / ".git", "--work-tree", ROOT, "add", "--all", cwd=ROOT)
    run("git", *author, "commit", "--quiet", "--message", "Copy the tree", cwd=copy)
    run("git", "reset", "--quiet", "--hard", cwd=copy)
    return copy


def assert_samples(cli, command):
    """The installed command writes the same file as the checkout's, on each backend."""
    cli.run(f"{JOB} -o expected.tsv")
    for backend in ["cpu", "gpu"] if "HGM_REQUIRE_GPU" in os.environ else ["cpu"]:
        run(command, *JOB.split(), "--backend", backend, "-o", "graph.tsv")
        assert Path("graph.tsv").read_bytes() == Path("expected.tsv").read_bytes()
    for shell in ["bash", "zsh", "fish", "powershell"]:
        assert "mean-degree" in run(command, "completions", shell)


def assert_installs_in_python(cli, requirement):
    venv.create("new", with_pip=True)
    run("new/bin/pip", "install", "--quiet", requirement)
    installed = {one["name"] for one in json.loads(run("new/bin/pip", "list", "--format=json"))}
    assert installed - {"pip", "setuptools"} == {"hgm-graphs", "numpy"}
    code = "import hgm; print(hgm.fit(hgm.sample(10_000, alpha=2, mean_degree=16, seed=1)).edges)"
    assert int(run("new/bin/python", "-c", code)) == cli.json(JOB)["edges"]
    package = next(Path("new").glob("lib/*/site-packages/hgm"))
    assert all((package / name).exists() for name in ["py.typed", "_native.pyi", "_options.pyi"])
    assert_samples(cli, "new/bin/hgm")


def test_cargo_install_from_git(cli, repository):
    run("cargo", "install", "--locked", "--git", repository.as_uri(), "--root", ".", "hgm-cli")
    assert_samples(cli, "bin/hgm")


def test_the_packaged_crates(cli, repository):
    run(
        "cargo", "package", "--workspace", "--no-verify", "--target-dir", Path.cwd(), cwd=repository
    )
    # In place of a registry, the crates find each other's unpacked archives.
    patches = ["[patch.crates-io]"]
    for archive in Path("package").glob("*.crate"):
        with tarfile.open(archive) as files:
            files.extractall(filter="data")
        patches.append(f"{archive.stem.rpartition('-')[0]} = {{ path = '{archive.stem}' }}")
    Path(".cargo").mkdir()
    Path(".cargo/config.toml").write_text("\n".join(patches))
    command = next(Path().glob("hgm-cli-*"))
    run("cargo", "build", "--release", cwd=command)
    assert_samples(cli, Path(ENVIRONMENT["CARGO_TARGET_DIR"], "release", "hgm"))

    Path("user/src").mkdir(parents=True)
    Path("user/src/main.rs").write_text(PROGRAM)
    Path("user/Cargo.toml").write_text(
        '[package]\nname = "user"\nedition = "2024"\n\n'
        '[dependencies]\nhgm-graphs = { version = "0", default-features = false }\n'
    )
    shutil.copy(command / "Cargo.lock", "user")
    assert int(run("cargo", "run", "--release", cwd="user")) == cli.json(JOB)["edges"]
    assert "wgpu" not in run("cargo", "tree", cwd="user")


def test_the_wheel(cli, repository):
    run(sys.executable, "-m", "maturin", "build", "--release", "--out", Path.cwd(), cwd=repository)
    assert_installs_in_python(cli, next(Path.cwd().glob("hgm_graphs-*-abi3-*.whl")))


def test_pip_install_from_git(cli, repository):
    assert_installs_in_python(cli, f"git+{repository.as_uri()}")
