"""Solving and probing a game whose rules are written in Python."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from . import _native
from ._opponent import Opponent

State = TypeVar("State")
Action_co = TypeVar("Action_co", covariant=True)


class Rules(Protocol[State, Action_co]):
    """A two-player game with finitely many positions. Any object with these members will do.

    A state is any object that the methods do not change. An optional attribute `parameters`, a
    list of integers such as the board's size, tells the game from others of its name.
    """

    @property
    def name(self) -> str:
        """1 to 32 printable ASCII characters. Change it whenever the rules or the keys change."""

    def start(self) -> State:
        """The state that play starts from."""

    def to_move(self, state: State, /) -> int:
        """0 for the first player and 1 for the second, in a finished state too."""

    def moves(self, state: State, /) -> Iterable[tuple[Action_co, int, State]]:
        """The action, the score for the first player and the next state of each legal move."""

    def result(self, state: State, /) -> int:
        """The result of a state that has no moves, from the first player's side."""

    def key(self, state: State, /) -> int | str | bytes:
        """What a state is solved and stored under.

        States may share a key only if they are the same game to their movers.
        """


@dataclass(frozen=True, slots=True)
class RulesMove(Generic[State, Action_co]):
    """A legal move and what it is worth.

    Attributes:
        action: As `moves` gave it.
        value: The state's value if this move is played, its own score included.
        plies: The moves to the end of a won game, this one included. Otherwise None.
        best: Whether no other move is better for the mover. Under "outcome" that is a fastest
            win or a slowest loss; a move keeps the outcome if its `value` is the state's.
        score: What the move itself adds to the result. Under "outcome", 0.
        next: The state after the move.
    """

    action: Action_co
    value: int
    plies: int | None
    best: bool
    score: int
    next: State


class RulesTable(Generic[State, Action_co]):
    """A game that was solved from its rules: from `solve`, or from `open` with `rules=`.

    Values are from the first player's side. An unfinished state that play cannot reach raises
    `PositionError`. A finished one has its result. It pickles if its rules do.

    Attributes:
        rules: The object that it was solved or opened with.
        path: The absolute path of the mapped file, or None for a table in memory.
    """

    def __init__(
        self, native: _native.RulesTable, rules: Rules[State, Action_co], path: Path | None
    ) -> None:
        self._table = native
        self.rules = rules
        self.path = path

    @property
    def positions(self) -> int:
        """The number of keys that play reaches, finished ones included."""
        return self._table.positions

    @property
    def scoring(self) -> str:
        """What the game is played for: "outcome" or "sum"."""
        return self._table.scoring

    def value(self, state: State) -> int:
        """Under "outcome" 1, 0 or -1; under "sum", the scores still to come plus the result."""
        return self._table.outcome(self.rules, state)[0]

    def plies(self, state: State) -> int | None:
        """The moves to the end of a won game. None for a draw, and under "sum"."""
        return self._table.outcome(self.rules, state)[1]

    def moves(self, state: State) -> list[RulesMove[State, Action_co]]:
        """Every legal move, best first for the mover; ties in the order of the rules."""
        return [RulesMove(*fields) for fields in self._table.moves(self.rules, state)]

    def best_moves(self, state: State) -> list[RulesMove[State, Action_co]]:
        """The moves that tie for best."""
        return [move for move in self.moves(state) if move.best]

    def best_move(self, state: State) -> RulesMove[State, Action_co] | None:
        """The first of `moves`, or None if the game is over."""
        fields = self._table.best_move(self.rules, state)
        return None if fields is None else RulesMove(*fields)

    def best_line(self, state: State) -> list[RulesMove[State, Action_co]]:
        """The best move of each side in turn, until the game ends or comes round."""
        return [RulesMove(*fields) for fields in self._table.best_line(self.rules, state)]

    def opponent(
        self, level: str = "perfect", seed: int = 0
    ) -> Opponent[State, RulesMove[State, Action_co]]:
        """A player at "easy", "medium", "hard" or "perfect"."""

        def choose(player: _native.Opponent, state: State) -> RulesMove[State, Action_co] | None:
            fields = self._table.choose(player, self.rules, state)
            return None if fields is None else RulesMove(*fields)

        return Opponent(choose, level, seed)

    def verify(self, *, deep: bool = False) -> None:
        """Check every byte against its checksum, and raise `TableError` at the first fault.

        If `deep`, also walk the game again and prove every value and distance.
        """
        self._table.verify()
        if deep:
            self._table.verify_deep(self.rules)

    def to_bytes(self) -> bytes:
        """The whole file."""
        return self._table.to_bytes()

    def __repr__(self) -> str:
        place = "in memory" if self.path is None else f"at {str(self.path)!r}"
        return f"<retrotab.RulesTable: {self.rules.name}, {self.positions} positions, {place}>"

    def __getstate__(self) -> dict[str, Any]:
        return {"rules": self.rules, "bytes": self.to_bytes()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.rules, self.path = state["rules"], None
        self._table = _native.RulesTable.from_bytes(self.rules, state["bytes"], True)
