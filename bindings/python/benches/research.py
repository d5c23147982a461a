"""Times solving Python's rules and OpenSpiel's games, and listing and drawing positions."""

import argparse
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial

import pyspiel
from open_spiel.python.algorithms.value_iteration import value_iteration

import retrotab

Board = tuple[int, int, int]


class ConnectFour:
    """As quick as rules in Python get, which leaves the solver the largest share of the time."""

    name = "connect_four"

    def __init__(self, columns: int, rows: int) -> None:
        self.height = rows + 1
        self.bottoms = [1 << (column * self.height) for column in range(columns)]
        self.columns = [(bottom, bottom * (2**rows - 1)) for bottom in self.bottoms]

    def start(self) -> Board:
        return 0, 0, 0

    def to_move(self, state: Board) -> int:
        return state[2]

    def has_four(self, discs: int) -> bool:
        for step in (1, self.height - 1, self.height, self.height + 1):
            pairs = discs & discs >> step
            if pairs & pairs >> 2 * step:
                return True
        return False

    def moves(self, state: Board) -> Iterator[tuple[int, int, Board]]:
        last, taken, mover = state
        if not self.has_four(last):
            for column, (bottom, cells) in enumerate(self.columns):
                if cell := (taken + bottom) & cells:
                    yield column, 0, ((taken | cell) ^ last, taken | cell, 1 - mover)

    def result(self, state: Board) -> int:
        return (1 if state[2] else -1) * self.has_four(state[0])

    def key(self, state: Board) -> int:
        return state[0] + state[1]


def walk(rules: ConnectFour | retrotab.openspiel.Rules) -> int:
    """The least that Python can do to find every position."""
    waiting = [rules.start()]
    seen = {rules.key(waiting[0])}
    while waiting:
        for _, _, state in rules.moves(waiting.pop()):
            key = rules.key(state)
            if key not in seen:
                seen.add(key)
                waiting.append(state)
    return len(seen)


def race(rounds: int, *rivals: Callable[[], object]) -> list[float]:
    def seconds(work: Callable[[], object]) -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    times = [[seconds(work) for work in rivals] for _ in range(rounds)]
    return [statistics.median(each) for each in zip(*times, strict=True)]


def row(work: str, ours: float, rival: str = "", theirs: float = 0) -> None:
    against = f"{rival}, {theirs:.3g} s | {ours / theirs:.2f}x its time" if rival else "|"
    print(f"| {work} | {ours:.3g} s | {against} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="small games, to see that it runs")
    quick = parser.parse_args().quick
    rounds, side = (1, 3) if quick else (3, 4)
    print("| Work | Measured | Against | Result |\n|---|---|---|---|")

    rules = ConnectFour(side + 1, side)
    assert retrotab.solve(rules).positions == walk(rules)
    ours, theirs = race(rounds, partial(retrotab.solve, rules), partial(walk, rules))
    row(f"`solve`, Connect Four {side + 1}x{side}", ours, "a bare walk", theirs)

    hex_game = pyspiel.load_game(f"hex(board_size={side - 1})")
    larger = [] if quick else ["connect_four(rows=4,columns=4)", "mnk(m=4,n=3,k=3)"]
    for game in [*map(pyspiel.load_game, larger), hex_game]:
        solve = partial(retrotab.openspiel.solve, game)
        ours, theirs = race(rounds, solve, partial(walk, retrotab.openspiel.Rules(game)))
        row(f"`{game}`", ours, "a bare walk", theirs)
    # On the larger games it takes minutes.
    solve = partial(retrotab.openspiel.solve, hex_game)
    ours, theirs = race(rounds, solve, partial(value_iteration, hex_game, -1, 0.01))
    row("The same", ours, "`value_iteration`", theirs)

    for encoding in ("fast", "tiny"):
        table = retrotab.build_tictactoe(side, side, rule="classic", encoding=encoding)
        [ours] = race(rounds, partial(lambda table: table.values(*table.reachable()), table))
        row(f"`reachable` and `values`, {side}x{side}, `{encoding}`", ours)
    row("`sample` of a million", race(rounds, partial(table.sample, 10**6))[0])
    row("`census`", race(rounds, table.census)[0])


if __name__ == "__main__":
    main()
