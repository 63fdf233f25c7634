"""Times hgm beside its peers, and ranks the rows by their distance from their goals."""

import argparse
import sys
import time
import warnings
from pathlib import Path

import ergm
import files
import generators
import inference
import machine
import measures
import models
import results
import sampling
from measure import TARGET

SECTIONS = {
    "Sampling": sampling.IN_MEMORY,
    "Machine": machine.CASES,
    "Streaming": sampling.STREAMED,
    "Models": models.CASES,
    "Generators": generators.CASES,
    "Writing": files.WRITING,
    "Reading": files.READING,
    "Measures": measures.CASES,
    "Inference": inference.CASES,
    "ERGMs": ergm.CASES,
}


def parse() -> argparse.Namespace:
    """The command line."""
    parser = argparse.ArgumentParser("benches/peers/run", description=__doc__)
    add = parser.add_argument
    add("words", nargs="*", help="choose the cases whose 'section: name' holds any")
    for name, title in results.INTERFACES.items():
        add(f"--{name}", action="store_true", help=f"time the {title} [default: all]")
    add("--large", action="store_true", help="add the very large and slow cases")
    add("--every-peer", action="store_true", help="add the peers that were far slower")
    add("--patience", type=float, default=0.4, help="seconds of rounds for each figure")
    add("--results", type=Path, default=TARGET / "peers.jsonl", help="where they go")
    add("--resume", action="store_true", help="skip the cases that have results")
    add("--stop-after", type=float, default=1e9, help="start no case after these seconds")
    add("--report", action="store_true", help="print the saved results, and run nothing")
    add("--list", action="store_true", help="print the cases, and run nothing")
    return parser.parse_args()


def main() -> None:
    """Each case's rows are saved and printed as soon as it ends."""
    given, start = parse(), time.perf_counter()
    warnings.simplefilter("ignore", RuntimeWarning)
    interfaces = [name for name in results.INTERFACES if getattr(given, name)]
    given.results.touch()
    saved = results.load(given.results)
    chosen = [
        (title, case)
        for title, cases in SECTIONS.items()
        for case in cases
        if any(word.lower() in f"{title}: {case.name}".lower() for word in given.words or [""])
        if given.large or given.report or not case.large
    ]
    if not chosen:
        sys.exit("No case has such a name. See --list, and --large.")
    if given.list:
        return print(*(f"{title}: {case.name}" for title, case in chosen), sep="\n")

    section = ""
    for title, case in chosen:
        figures = [figure for figure in saved if figure.case == case.name]
        if not given.report and not (given.resume and figures):
            if time.perf_counter() - start > given.stop_after:
                print("Stopped early: --resume goes on.", file=sys.stderr)
                break
            timed = interfaces or results.INTERFACES
            figures = case.measure(timed, given.patience, given.every_peer)
            results.save(given.results, figures)
        if figures and section != title:
            results.start_section(section := title)
        results.show(figures)
    names = {case.name for _, case in chosen}
    results.rank(one for one in results.load(given.results) if one.case in names)


if __name__ == "__main__":
    main()
