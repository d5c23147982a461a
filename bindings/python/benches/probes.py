"""Times random probes: of the 10x10 staircase beside a dict, and of a large one beside NumPy."""

import argparse
import itertools
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np

import retrotab

TABLE = Path(__file__).resolve().parents[3] / "tables" / "staircase-10x10.rtab"
REPEATS = 7


def seconds(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=1, repeat=REPEATS))


def against_an_array(side: int, count: int) -> None:
    random = np.random.default_rng(1)
    first, second = random.integers(100_001, size=(2, side, side))
    with tempfile.TemporaryDirectory() as folder:
        table = retrotab.build_staircase(first, second, path=Path(folder) / "grid.rtab")
        profiles = table.sample(count)[0]
        array = np.arange(table.positions, dtype=np.int32)
        places = random.integers(table.positions, size=count)
        ours, theirs = seconds(lambda: table.values(profiles)), seconds(lambda: array[places])
    print(
        f"\nvalues of {side}x{side}, checked: {1e9 * ours / count:.1f} ns a position, "
        f"{ours / theirs:.2f}x the time of indexing an int32 array as large"
    )


def against_a_dict(count: int) -> None:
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
        return count / seconds(work)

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1_000_000, help="positions in a run")
    parser.add_argument("--side", type=int, default=15, help="rows and columns of the large grid")
    arguments = parser.parse_args()
    against_a_dict(arguments.count)
    against_an_array(arguments.side, arguments.count)


if __name__ == "__main__":
    main()
