"""Times random probes of the 10x10 staircase beside a dict of the same positions."""

import argparse
import itertools
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np

import retrotab

TABLE = Path(__file__).resolve().parents[3] / "tables" / "staircase-10x10.rtab"
REPEATS = 7


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1_000_000, help="positions in a run")
    count = parser.parse_args().count

    table, unchecked = retrotab.open(TABLE), retrotab.open(TABLE, checked=False)
    lengths = range(table.columns, -1, -1)
    profiles = list(itertools.combinations_with_replacement(lengths, table.rows))
    by_profile = dict(zip(profiles, table.values(profiles).tolist(), strict=True))

    picks = np.random.default_rng(1).integers(len(profiles), size=count)
    wide = np.array(profiles, np.int64)[picks]
    narrow = wide.astype(np.int8)
    # The dict is given its own key objects, so that it never has to compare two tuples.
    keys = [profiles[pick] for pick in picks]
    texts = [",".join(map(str, key)) for key in keys]

    def rate(work: Callable[[], object]) -> float:
        return float(count / min(timeit.repeat(work, number=1, repeat=REPEATS)))

    rates = {
        "dict of tuples": rate(lambda: list(map(by_profile.__getitem__, keys))),
        "values, int8": rate(lambda: table.values(narrow)),
        "values, int64": rate(lambda: table.values(wide)),
        "values, int8, unchecked": rate(lambda: unchecked.values(narrow)),
        "move_values, int8": rate(lambda: table.move_values(narrow)),
        "value, one text a call": rate(lambda: list(map(table.value, texts))),
    }
    print(f"{count:,} random positions of {len(profiles):,}, one thread, best of {REPEATS} runs\n")
    print("| Probe | Million positions a second | Against the dict |\n|---|---|---|")
    for name, found in rates.items():
        print(f"| {name} | {found / 1e6:.1f} | {found / rates['dict of tuples']:.2f}x |")


if __name__ == "__main__":
    main()
