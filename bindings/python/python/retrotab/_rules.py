"""Solving and probing a game whose rules are written in Python."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._integers import as_seed, at_least
from ._opponent import Opponent
from ._questions import Questions
from ._table import StrPath

State = TypeVar("State")
Action_co = TypeVar("Action_co", covariant=True)


class _Named(Protocol[State, Action_co]):
    @property
    def name(self) -> str:
        """1 to 32 printable ASCII characters. Change it whenever the rules or the keys change."""

    def start(self) -> State:
        """The state that play starts from."""

    def moves(self, state: State, /) -> Iterable[tuple[Action_co, int, State]]:
        """The action, the score for the first player and the next state of each legal move."""


class Rules(_Named[State, Action_co], Protocol[State, Action_co]):
    """A game with finitely many positions. Any object with these members will do.

    A state is any object that the methods do not change. These members are optional:

    - `key(state)`: what a state is solved and stored under; left out, the state itself. It is an
      int, str, bytes, bool or None, or a tuple or frozenset of those. States may share a key only
      if they are the same game to their movers.
    - `parameters`: a list of integers, such as the board's size, that tells the game from others
      of its name.
    - `starts()`: further states to solve from, as any iterable.
    - `chances(state)`: the action, the weight and the next state of each way in which the dice can
      fall; none where a player moves.
    - `is_transient(state)`: whether a table with dice leaves the state out.
    - `print(state)`, `draw(state)`: a state on one line, and on any number of lines.
    - `diagram(state)`, `touches(state, action)`: the board, for a web page to draw from a record.
    """

    def to_move(self, state: State, /) -> int:
        """0 for the first player and 1 for the second, in a finished state too. Not a bool."""

    def result(self, state: State, /) -> int:
        """The result of a state that has no moves, from the first player's side."""


class Puzzle(_Named[State, Action_co], Protocol[State, Action_co]):
    """A game for one player, who wants to reach a goal in the fewest moves.

    Each move's score is 0. The optional members are those of `Rules`, apart from dice.
    """

    def is_goal(self, state: State, /) -> bool:
        """Whether a state is solved. A goal may have moves, so it can be the start."""


AnyRules: TypeAlias = Rules[Any, Any] | Puzzle[Any, Any]
# An int, or under "expected" a float. Any keeps programs that take it for an int well typed.
Value: TypeAlias = int | Any


@dataclass(frozen=True, slots=True)
class RulesMove(Generic[State, Action_co]):
    """A legal move and what it is worth.

    Attributes:
        action: As `moves` gave it, or its name if the table was opened without `rules=`.
        value: The state's value if this move is played, its own score included.
        plies: The moves to the end of a won game, this one included. Otherwise None.
        best: Whether no other move is better for the mover. Under "outcome" that is a fastest
            win or a slowest loss, so other moves may keep the outcome too.
        score: What the move itself adds to the result. Under "outcome", 0.
        next: The state after the move.
        probability: How likely it is, if it is an outcome of a throw. Otherwise None.
    """

    action: Action_co
    value: Value
    plies: int | None
    best: bool
    score: int
    next: State
    probability: float | None = None


class RulesTable(Questions[State], Generic[State, Action_co]):
    """A game that was solved from its rules: from `solve`, or from `open`.

    Where a table carries its rules and is opened without `rules=`, a state is a text: "start", what
    the game prints, or the moves from the start.

    Values are from the first player's side. An unfinished state that play cannot reach raises
    `PositionError`. A finished one has its result. It pickles if its rules do.

    Attributes:
        rules: The object that it was solved or opened with, or None.
        path: The absolute path of the mapped file, or None for a table in memory.
    """

    def __init__(self, native: _native.RulesTable, rules: Any, path: StrPath | None) -> None:
        self._table = native
        self.rules = rules
        self.path = None if path is None else Path(path).resolve()

    @property
    def game(self) -> str:
        """The name of the rules."""
        return self._table.game

    @property
    def positions(self) -> int:
        """The number of keys that play reaches, finished ones included."""
        return self._table.positions

    @property
    def scoring(self) -> str:
        """What the game is played for: "outcome", "sum", "puzzle" or "expected"."""
        return self._table.scoring

    @property
    def error(self) -> float:
        """A proven bound on the error of every value. Without dice it is 0."""
        return self._table.error

    @property
    def start(self) -> State:
        """The state that play starts from."""
        start: State = self._table.start
        return start

    def to_move(self, state: State) -> int:
        """0 for the first player and 1 for the second."""
        return self._table.to_move(state)

    def draw(self, state: State) -> str:
        """The game's drawing of a state."""
        return self._table.draw(state)

    def value(self, state: State) -> Value:
        """The result of best play.

        Under "outcome" it is 1, 0 or -1, and in a puzzle 1 if a goal can be reached, or else 0.
        Under "sum" it is the scores still to come plus the result, and under "expected" their mean.
        """
        return self._table.outcome(state)[0]

    def plies(self, state: State) -> int | None:
        """The moves to the end of a won game, or to a puzzle's nearest goal. Otherwise None."""
        return self._table.outcome(state)[1]

    def moves(self, state: State) -> list[RulesMove[State, Action_co]]:
        """Every legal move, best first and ties in the rules' order; or a throw's outcomes."""
        return [RulesMove(*fields) for fields in self._table.moves(state)]

    def best_moves(self, state: State) -> list[RulesMove[State, Action_co]]:
        """The moves that tie for best."""
        return [move for move in self.moves(state) if move.best]

    def keeps(self, state: State) -> list[RulesMove[State, Action_co]]:
        """The moves that keep the outcome, however slowly. In a game for points, the best ones."""
        return [RulesMove(*fields) for fields in self._table.keeps(state)]

    def best_move(self, state: State) -> RulesMove[State, Action_co] | None:
        """The first of `moves`, or None at the end of the game, at a throw and at a goal."""
        fields = self._table.best_move(state)
        return None if fields is None else RulesMove(*fields)

    def best_line(self, state: State) -> list[RulesMove[State, Action_co]]:
        """The best move of each side in turn, until the game ends, comes round or has a throw."""
        return [RulesMove(*fields) for fields in self._table.best_line(state)]

    def opponent(
        self, level: str = "perfect", seed: int = 0
    ) -> Opponent[State, RulesMove[State, Action_co]]:
        """A player at "easy", "medium", "hard" or "perfect"."""

        def choose(player: _native.Opponent, state: State) -> RulesMove[State, Action_co] | None:
            fields = self._table.choose(player, state)
            return None if fields is None else RulesMove(*fields)

        return Opponent(choose, level, seed)

    def values(self, states: Iterable[State]) -> NDArray[Any]:
        """The value of each state, as int64, or in a game with dice as float64."""
        kind = np.float64 if self.scoring == "expected" else np.int64
        return np.fromiter(map(self.value, states), kind)

    def sample(self, n: int, seed: int = 0, ply: int | None = None) -> list[State]:
        """n independent and uniform draws of the keys that play reaches, each as a state.

        With `ply`, only those whose shortest way from a start has so many moves.
        """
        ply = None if ply is None else at_least(0, "ply", ply)
        return self._questions().sample(at_least(0, "n", n), as_seed(seed), ply)

    def verify(self, *, deep: bool = False) -> None:
        """Check every byte against its checksum, and raise `TableError` at the first fault.

        If `deep`, also check the key of every distinct state, and prove every value and distance.
        """
        self._table.verify()
        if deep:
            self._table.verify_deep()

    def to_bytes(self) -> bytes:
        """The whole file."""
        return self._table.to_bytes()

    def _questions(self, start: State | None = None) -> _native.Questions:
        return self._table.questions(start)

    def __repr__(self) -> str:
        place = "in memory" if self.path is None else f"at {str(self.path)!r}"
        return f"<retrotab.RulesTable: {self.game}, {self.positions} positions, {place}>"

    def __getstate__(self) -> dict[str, Any]:
        return {"rules": self.rules, "bytes": self.to_bytes()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.rules, self.path = state["rules"], None
        table = _native.from_bytes(state["bytes"], self.rules, True)
        assert isinstance(table, _native.RulesTable)
        self._table = table
