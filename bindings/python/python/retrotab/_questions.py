"""Questions about a whole game, which both kinds of table answer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any, Generic, TypeVar

from . import _native
from ._integers import at_least
from ._moves import Move

Position = TypeVar("Position")
_MOST_PLIES = 2**32 - 1


@dataclass(frozen=True, slots=True)
class Verdict:
    """How a game stands for the side to move.

    Attributes:
        outcome: "win", "draw" or "loss". In a game for points, that is the sign of the value.
        plies: The moves to a win or a loss. Otherwise None.
        value: 1, 0 or -1, or the points.
    """

    outcome: str
    plies: int | None
    value: float


@dataclass(frozen=True, slots=True)
class Row(Verdict, Generic[Position]):
    """The count of the positions that have one value, and the first of them."""

    positions: int
    example: Position


@dataclass(frozen=True, slots=True)
class Opening(Verdict):
    """The names of the first moves that lead to one position, or to its mirror images."""

    moves: list[str]


@dataclass(frozen=True, slots=True)
class Stats(Generic[Position]):
    """All positions by their values, and the openings, best first. Iterating gives the rows."""

    positions: int
    rows: list[Row[Position]]
    openings: list[Opening]

    @property
    def longest_win(self) -> Row[Position] | None:
        """The row of the wins that take longest."""
        wins = (row for row in self.rows if row.outcome == "win" and row.plies is not None)
        return max(wins, key=lambda row: row.plies or 0, default=None)

    def __iter__(self) -> Iterator[Row[Position]]:
        return iter(self.rows)


@dataclass(frozen=True, slots=True)
class Ply(Verdict, Generic[Position]):
    """A move that was played, and how it left the game for its player.

    Attributes:
        position: The position before it.
        move: Its name, or its action if the rules are in Python.
        best: Whether no move was better.
        keeps: Whether it kept the outcome, though perhaps more slowly than the best move.
        better: A best move, if that was better. Otherwise None.
    """

    position: Position
    move: Any
    best: bool
    keeps: bool
    better: Any


@dataclass(frozen=True, slots=True)
class Advice(Verdict, Generic[Position]):
    """The move to play in a position that lies `depth` plies from the first one."""

    position: Position
    move: Any
    depth: int


class Questions(Generic[Position]):
    """The methods that ask about a whole game. All that they say is for the side to move."""

    def _questions(self, start: Position | None = None) -> _native.Questions:
        raise NotImplementedError

    def stats(self) -> Stats[Position]:
        """Count the positions that play reaches, by their outcome and the plies to it."""
        positions, rows, openings = self._questions().stats()
        return Stats(
            positions,
            [Row(*verdict, count, example) for verdict, count, example in rows],
            [Opening(*verdict, moves) for verdict, moves in openings],
        )

    def find(
        self,
        outcome: str | None = None,
        plies: int | range | tuple[int, int] | None = None,
        only_move: bool = False,
        limit: int | None = None,
    ) -> Iterator[Position]:
        """Yield the positions that pass every filter, always in the same order.

        Args:
            outcome: "win", "draw" or "loss".
            plies: The plies to a win or a loss: a number, a range, or the least and the most.
            only_move: Only those with several moves, of which exactly one keeps the outcome.
            limit: The most to yield.
        """
        limit = None if limit is None else at_least(0, "limit", limit)
        search = self._questions().find(outcome, _ends(plies), bool(only_move), limit)
        return chain.from_iterable(iter(search.next_batch, None))

    def review(
        self, moves: str | Iterable[object], start: Position | None = None
    ) -> list[Ply[Position]]:
        """Rate each move of a game. Give a text, or a list of moves, names or actions."""
        text = moves if isinstance(moves, str) else " ".join(map(_name, moves))
        plies = self._questions(start).review(text)
        return [
            Ply(*verdict, position, move, best, keeps, better)
            for verdict, position, move, best, keeps, better in plies
        ]

    def strategy(
        self, side: str | int, start: Position | None = None, depth: int | None = None
    ) -> list[Advice[Position]]:
        """A best move for one side in each position that the other side can bring about.

        Args:
            side: The side as `to_move` gives it. In a game from rules, also "first" or "second".
            depth: Cover only so many plies.
        """
        name = {0: "first", 1: "second"}.get(side, str(side)) if isinstance(side, int) else side
        depth = None if depth is None else at_least(0, "depth", depth)
        found = self._questions(start).strategy(name, depth)
        return [Advice(*verdict, at, move, plies) for verdict, at, move, plies in found]


def _name(move: object) -> str:
    if isinstance(move, Move):
        return f"r{move.row + 1}c{move.column + 1}"
    return str(getattr(move, "action", move))


def _ends(plies: int | range | tuple[int, int] | None) -> tuple[int, int] | None:
    if plies is None:
        return None
    if isinstance(plies, range):
        if plies.step != 1:
            raise ValueError(f"expected a range with a step of 1 for plies, found {plies}")
        plies = (plies.start, plies.stop - 1) if plies else (1, 0)
    least, most = plies if isinstance(plies, tuple | list) else (plies, plies)
    return (
        min(at_least(0, "plies", least), _MOST_PLIES),
        min(at_least(0, "plies", most), _MOST_PLIES),
    )
