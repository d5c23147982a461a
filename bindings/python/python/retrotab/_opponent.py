"""A player that varies its moves."""

from collections.abc import Callable
from typing import Generic, TypeVar

from . import _native
from ._integers import as_seed

Position = TypeVar("Position")
Chosen = TypeVar("Chosen")


class Opponent(Generic[Position, Chosen]):
    """A player of either side, from a table's `opponent`.

    At "perfect" it plays a best move, and of those one that leaves the most replies which lose
    value. At "hard", "medium" and "easy" it misses deep wins and threats before shallow ones.
    The same seed and the same positions give the same moves.
    """

    def __init__(
        self, choose: Callable[[_native.Opponent, Position], Chosen | None], level: str, seed: int
    ) -> None:
        self._choose = choose
        self._state = _native.Opponent(level, as_seed(seed))

    def choose(self, position: Position) -> Chosen | None:
        """Its move, or None if the game is over."""
        return self._choose(self._state, position)
