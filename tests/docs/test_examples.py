"""Runs the `sh` and `python` blocks of each page in order, in an empty folder.

The `rust` blocks are doctests of `hgm-graphs`, and `tests/install` runs the ways of installing.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These need the checkout: they build, install, test or benchmark it.
IN_CHECKOUT = re.compile(r"^(cargo|pip|maturin|benches/|\.ci/).*$", re.MULTILINE)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run(cli, page):
    environment = os.environ | {"PATH": f"{Path(cli.path).parent}{os.pathsep}{os.environ['PATH']}"}
    environment["OMPI_MCA_rmaps_base_oversubscribe"] = "1"
    if os.geteuid() == 0:
        environment |= {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    for block in blocks(page, "sh"):
        script = IN_CHECKOUT.sub("", block.replace("cargo run --release -- ", "hgm "))
        subprocess.run(["bash", "-euo", "pipefail", "-c", script], env=environment, check=True)
    Path("page.py").write_text("\n".join(blocks(page, "python")))
    subprocess.run([sys.executable, "page.py"], env=environment, check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]
            assert anchor in slugs, f"{name}#{anchor}"
