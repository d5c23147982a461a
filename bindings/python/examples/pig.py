"""Pig: roll a die as often as you dare. A 1 loses the turn's points, and holding banks them."""

from collections.abc import Iterator
from typing import NamedTuple

import retrotab


class State(NamedTuple):
    """`mine` and `theirs` are the banked points of the mover and of the other player."""

    mover: int
    mine: int
    theirs: int
    turn: int = 0
    is_rolling: bool = False


class Pig:
    name = "pig"

    def __init__(self, goal: int = 100) -> None:
        self.goal = goal
        self.parameters = [goal]

    def start(self) -> State:
        return State(0, 0, 0)

    def to_move(self, state: State) -> int:
        return state.mover

    def moves(self, state: State) -> Iterator[tuple[str, int, State]]:
        mover, mine, theirs, turn, _ = state
        if mine + turn < self.goal:
            yield "roll", 0, State(mover, mine, theirs, turn, is_rolling=True)
            if turn > 0:
                yield "hold", 0, State(1 - mover, theirs, mine + turn)

    def chances(self, state: State) -> Iterator[tuple[str, int, State]]:
        mover, mine, theirs, turn, is_rolling = state
        if is_rolling:
            yield "1", 1, State(1 - mover, theirs, mine)
            for pips in range(2, 7):
                yield str(pips), 1, State(mover, mine, theirs, turn + pips)

    def result(self, state: State) -> int:
        return -1 if state.mover else 1

    def key(self, state: State) -> tuple[int, ...]:
        return state[1:]

    def is_transient(self, state: State) -> bool:
        return state.is_rolling


if __name__ == "__main__":
    table = retrotab.solve(Pig())
    print(f"The starter wins with {(table.value(table.start) + 1) / 2:.4f}")
