"""The commands' flags, as keywords."""

import functools
import inspect
import keyword
import textwrap
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from . import _native

Function = TypeVar("Function", bound=Callable[..., Any])


class Flag(NamedTuple):
    """One flag of a command."""

    spellings: list[str]
    value_name: str | None
    value_type: str
    choices: list[str]
    is_list: bool
    help: str

    def keywords(self) -> list[str]:
        """`--mean-degree` is `mean_degree`, `-n` is `n`, and `--from` is `from_`."""
        names = (spelling.lstrip("-").replace("-", "_") for spelling in self.spellings)
        return list(dict.fromkeys(name + "_" * keyword.iskeyword(name) for name in names))


@functools.cache
def flags(command: tuple[str, ...]) -> dict[str, Flag]:
    """Each keyword of a command, such as `("sample", "sbm")`, with its flag."""
    found = (Flag(*fields) for fields in _native.describe(command)[1])
    return {name: flag for flag in found for name in flag.keywords()}


@functools.cache
def numeric_words(command: tuple[str, ...]) -> dict[str, str]:
    """The keywords that take a number, each with its flag's spelling."""
    known = flags(command).items()
    return {name: flag.spellings[0] for name, flag in known if flag.value_type != "text"}


def with_models(command: tuple[str, ...]) -> list[tuple[str, ...]]:
    """The command, and those below it."""
    return [command, *((*command, name) for name in _native.describe(command)[2])]


def documented(*command: str) -> Callable[[Function], Function]:
    """Adds a command's keywords to a function's signature and its docstring."""

    def document(function: Function) -> Function:
        own = inspect.signature(function).parameters
        parameters = {name: one for name, one in own.items() if one.kind != one.VAR_KEYWORD}
        lines = [inspect.getdoc(function) or "", "", "Keywords:"]
        for path in with_models(command):
            if path != command:
                lines += ["", f'With the model "{path[-1]}". {_native.describe(path)[0]}:']
            for name, flag in flags(path).items():
                is_shared = path != command and flags(command).get(name) == flag
                if name == flag.keywords()[0] and not is_shared:
                    choices = f" ({', '.join(flag.choices)})" if flag.choices else ""
                    entry = f"{', '.join(flag.keywords())}: {flag.help}{choices}"
                    lines += textwrap.wrap(
                        entry, 88, initial_indent=" " * 4, subsequent_indent=" " * 8
                    )
                parameter = inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None)
                parameters.setdefault(name, parameter)
        bare = (one.replace(annotation=one.empty) for one in parameters.values())
        function.__signature__ = inspect.Signature(list(bare))  # type: ignore[attr-defined]
        function.__doc__ = "\n".join(lines)
        return function

    return document
