"""Keeps the measured figures in a file, and prints them as Markdown."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

INTERFACES = {"cli": "CLI", "rust": "Rust", "python": "Python"}


@dataclass
class Figure:
    """What one interface gave in one row."""

    row: str
    interface: str
    ours: str
    against: str = ""
    result: str = ""
    goal: str = ""
    # How many times over the goal is met. Below 1 is a miss.
    margin: float | None = None
    case: str = ""


def duration(seconds: float) -> str:
    """Two or three digits, with a unit."""
    units = [(1, "s"), (1e-3, "ms"), (1e-6, "µs")]
    size, unit = next((unit for unit in units if seconds >= unit[0]), units[-1])
    return f"{seconds / size:.{2 if seconds < 10 * size and unit != 's' else 3}g} {unit}"


def megabytes(size: float) -> str:
    """Whole megabytes."""
    return f"{max(size, 0) / 1e6:.0f} MB"


def save(path: Path, figures: Iterable[Figure]) -> None:
    """Adds figures to the file."""
    with path.open("a") as file:
        file.writelines(json.dumps(asdict(figure)) + "\n" for figure in figures)


def load(path: Path) -> list[Figure]:
    """The latest figure of each row and interface."""
    figures = [Figure(**json.loads(line)) for line in path.read_text().splitlines()]
    return list({(one.case, one.row, one.interface): one for one in figures}.values())


def line(*cells: str) -> None:
    """Prints one row of a table."""
    print(f"| {' | '.join(cells)} |", flush=True)


def heading(title: str, *columns: str) -> None:
    """Starts a table."""
    print(f"\n### {title}\n")
    line(*columns)
    line(*["---"] * len(columns))


def start_section(title: str) -> None:
    """Starts a table of cases."""
    heading(title, "Case", *INTERFACES.values(), "Against", "Result", "Goal")


def rows(figures: Iterable[Figure]) -> list[list[Figure]]:
    """The figures of each row, in the order of the interfaces."""
    found: dict[tuple[str, str], list[Figure]] = {}
    for figure in figures:
        found.setdefault((figure.case, figure.row), []).append(figure)
    order = list(INTERFACES).index
    return [sorted(row, key=lambda one: order(one.interface)) for row in found.values()]


def misses(figure: Figure) -> bool:
    """Whether it has a goal, and falls short."""
    return figure.margin is not None and figure.margin < 1


def show(figures: Iterable[Figure]) -> None:
    """Prints rows. Results are in the order of the columns, and misses are bold."""
    for row in rows(figures):
        ours = {figure.interface: figure.ours for figure in row}
        results = [f"**{one.result}**" if misses(one) else one.result for one in row]
        line(
            row[0].row or row[0].case,
            *(ours.get(interface, "") for interface in INTERFACES),
            next((one.against for one in row[1:]), row[0].against),
            ", ".join(filter(None, results)),
            next(filter(None, (figure.goal for figure in row)), ""),
        )


def rank(figures: Iterable[Figure]) -> None:
    """Prints the rows that have a goal by their worst interface, the furthest first."""
    judged = rows(figure for figure in figures if figure.margin is not None)
    worst = [min(row, key=lambda figure: figure.margin or 0) for row in judged]
    columns = "Margin", "Case", "Worst interface", "Result", "Goal"
    heading("Ranked by distance from the goal", *columns)
    for one in sorted(worst, key=lambda figure: figure.margin or 0):
        name = ": ".join(filter(None, [one.case, one.row]))
        result = one.result or one.ours
        line(f"{one.margin:.2f}", name, INTERFACES[one.interface], result, one.goal)
    print(f"\n{sum(map(misses, worst))} of {len(worst)} rows miss their goal.")
