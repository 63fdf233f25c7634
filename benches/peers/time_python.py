"""Times one call of the Python package in a fresh process, as the examples do for Rust.

It takes `Words.python`'s JSON, and prints the seconds and the bytes that the call adds.
"""

import importlib
import json
import os
import sys
import warnings
from functools import reduce
from typing import Any

import hgm
from measure import call, typical


def main(command: str, arguments: list[Any], options: Any, then: str, loop: bool) -> None:
    """Networks are read, and other packages imported, before the clock starts."""
    warnings.simplefilter("ignore")
    # OpenBLAS's threads spin for a while after they start, which would take a core from the call.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    importlib.import_module("scipy.sparse" if then else "numpy")
    function: Any = reduce(getattr, command.split(), hgm)
    arguments = [hgm.read(a.pop("path"), **a) if isinstance(a, dict) else a for a in arguments]

    def work() -> Any:
        result = function(*arguments, **options)
        return getattr(result, then)() if then else result

    cost = typical(call(work), 0.1 if loop else 0)
    print(cost.seconds, cost.peak)


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))
