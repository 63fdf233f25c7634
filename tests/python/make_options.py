"""Prints `hgm/_options.pyi`, the types of the keywords, from the built module's flags."""

import subprocess

from hgm._flags import Flag, flags, with_models

HEAD = '''\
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
'''

BY_VALUE_NAME = {
    "FILE": "File",
    "FILE.svg": "File",
    "FILE.json": "File",
    "OUT": "File",
    "NETWORK": "Network",
    "LABELS": "Labels",
    "TABLE": "Any",
    "FIT.json": "File | Result",
    "VALUES": "Numbers",
    "VALUES|LAW": "Numbers",
    "MATRIX": "Numbers",
    "LIST": "Numbers",
    "NODE": "Hashable | Iterable[Hashable]",
    "K/N": "str | tuple[int, int]",
    "A,B": "str | Sequence[Hashable]",
    "LAW": "str | Sequence[str]",
}

# Each command, and the keywords that its function spells out itself.
COMMANDS = {
    "devices": "",
    "read": "",
    "sample": "output o dry_run",
    "convert": "output o",
    "stats": "",
    "theory": "n",
    "fit": "",
    "check": "",
    "compare": "",
    "study": "n",
    "centrality": "",
    "communities": "",
    "label": "",
    "embed": "",
    "draw": "",
    "bench": "",
    "ergm fit": "terms",
    "ergm sample": "n output o count",
}


def type_of(flag: Flag) -> str:
    if flag.value_name is None:
        return "bool"
    if flag.value_name == "F":
        return "str"
    if flag.choices:
        return f"Literal{flag.choices}"
    if flag.value_type == "text":
        return BY_VALUE_NAME.get(flag.value_name, "str")
    one = flag.value_type.capitalize()
    return f"{one} | Iterable[{one}]" if flag.is_list else one


def keywords(command: str) -> dict[str, str]:
    types = {}
    for path in with_models(tuple(command.split())):
        for name, flag in flags(path).items():
            if name not in COMMANDS[command].split():
                types.setdefault(name, {}).update(dict.fromkeys(type_of(flag).split(" | ")))
    return {name: " | ".join([*all, "None"]) for name, all in types.items()}


def options() -> str:
    lines, earlier = [HEAD], {"TypedDict": {}}
    for command in COMMANDS:
        name, types = f"{command.title().replace(' ', '')}Options", keywords(command)
        bases = [base for base, theirs in earlier.items() if theirs.items() <= types.items()]
        lines += ["@type_check_only", f"class {name}({bases[-1]}, total=False):"]
        own = [f"    {key}: {all}" for key, all in types.items() if key not in earlier[bases[-1]]]
        lines += own or ["    ..."]
        if command in ("devices", "read"):
            earlier[name] = types
    formatter = ["ruff", "format", "--stdin-filename", "_options.pyi"]
    return subprocess.check_output(formatter, input="\n".join(lines), text=True)


if __name__ == "__main__":
    print(options(), end="")
