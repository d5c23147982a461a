"""What a table says of moves."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class Move:
    """A legal move and what it is worth.

    Attributes:
        row, column: The cell taken, counted from 0.
        value: The position's value if this move is played, its own score included.
        best: Whether no other move is better for the mover.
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
        best: Whether it is legal and no other move is better for the mover.
        plies: Under `classic` and `misere`, each `Move.plies`, and 0 elsewhere.
    """

    values: NDArray[np.int64]
    legal: NDArray[np.bool_]
    best: NDArray[np.bool_]
    plies: NDArray[np.int64] | None
