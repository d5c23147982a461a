"""What the table of a built-in game says of moves and of plies."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class Move:
    """A legal move and what it is worth.

    Attributes:
        row, column: The cell taken, counted from 0.
        value: The position's value if this move is played, its own score included.
        best: Whether no other move is better for the mover. Under `classic` and `misere` that
            is a fastest win or a slowest loss, so other moves may keep the outcome too.
        score: What the move itself adds to the result, from the maximiser's side.
        next: The position after the move.
        winner: "O" or "X" if the move leads to a win under `classic` or `misere`.
        plies: Under those rules, the moves to the end of the game, this one included.
    """

    row: int
    column: int
    value: int
    best: bool
    score: int
    next: str
    winner: str | None
    plies: int | None


@dataclass(frozen=True, slots=True, eq=False)
class MoveValues:
    """Every move of a batch of positions.

    For boards each array has the shape of the batch: an entry for each cell. For a
    staircase the shape is (n, rows): an entry for taking the next cell of each row.

    Attributes:
        values: The `Move.value` of each legal move, and 0 elsewhere.
        legal: Whether there is such a move.
        best: Whether it is legal and `Move.best`. To count an agent's blunders use `keeps`,
            since `best` also faults a slower win or a faster loss.
        plies: Under `classic` and `misere`, each `Move.plies`, and 0 elsewhere.
    """

    values: NDArray[np.int64]
    legal: NDArray[np.bool_]
    best: NDArray[np.bool_]
    plies: NDArray[np.int64] | None

    @property
    def keeps(self) -> NDArray[np.bool_]:
        """Whether each move is legal and keeps the position's value, in however many plies."""
        moves = tuple(range(1, self.values.ndim))
        value = self.values.max(moves, keepdims=True, where=self.best, initial=-(2**63))
        keeps: NDArray[np.bool_] = self.legal & (self.values == value)
        return keeps


class Tally(NamedTuple):
    """The positions of one ply.

    Attributes:
        finished: Those in which the game is over.
        wins, draws, losses: Those whose value, for O or the first player, is above, at and below 0.
    """

    ply: int
    positions: int
    finished: int
    wins: int
    draws: int
    losses: int
