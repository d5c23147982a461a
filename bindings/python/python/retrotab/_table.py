"""Probing the table of a built-in game."""

from __future__ import annotations

import os
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import TableError
from ._integers import as_seed, at_least
from ._moves import Move, MoveValues, Tally
from ._opponent import Opponent
from ._positions import array_shape, has_letters, read_batch, read_position
from ._questions import Questions

StrPath: TypeAlias = str | os.PathLike[str]
Position: TypeAlias = str | ArrayLike
Arrays: TypeAlias = tuple[NDArray[np.int8], NDArray[np.int8] | None]


def wrap(native: _native.Table, path: StrPath | None, checked: bool) -> Table:
    """The public face of a native table."""
    table = Table.__new__(Table)
    table._table = native
    table._path = None if path is None else Path(path).resolve()
    table._checked = checked
    return table


def _identify(table: _native.Table) -> tuple[object, ...]:
    """What decides every answer of a table."""
    return table.game, *table.parameters


def _selection(ply: int | None, distinct: bool) -> tuple[int | None, bool]:
    return None if ply is None else at_least(0, "ply", ply), bool(distinct)


class Table(Questions[str]):
    """A solved game, from `open`, `read`, `from_bytes` or a `build_` function.

    A position is text, such as ".OO/X.O/OXO:x" or "3,1". It may also be a list of a board's
    marks or of a staircase's row lengths. An illegal one raises `PositionError`.

    Values are from the side of O or the first player, whoever is to move. Cells count
    from 0. A table is immutable, any number of threads can probe it, and it pickles:
    as its path if it has one, and otherwise as its bytes.
    """

    _path: Path | None
    _checked: bool
    _pickled_identity: tuple[object, ...]

    def __init__(self, *_: object) -> None:
        raise TypeError("a Table comes from retrotab.open, read, from_bytes or a build function")

    @property
    def game(self) -> str:
        """The game: "tictactoe" or "staircase"."""
        return self._table.game

    @property
    def rows(self) -> int:
        """The height of the grid."""
        return self._table.shape[0]

    @property
    def columns(self) -> int:
        """The width of the grid."""
        return self._table.shape[1]

    @property
    def rule(self) -> str | None:
        """A board's rule: "difference", "classic" or "misere"."""
        return self._table.rule

    @property
    def line(self) -> int | None:
        """The number of cells in a line of a board."""
        return self._table.line

    @property
    def scores(self) -> NDArray[np.int64] | None:
        """A copy of a staircase's two matrices, of shape (2, rows, columns)."""
        scores = self._table.scores
        if scores is None:
            return None
        return np.array(scores, np.int64).reshape(2, *self._table.shape)

    @property
    def positions(self) -> int:
        """The number of positions that the index covers."""
        return self._table.positions

    @property
    def encoding(self) -> str:
        """How the values are stored: "fast", "small" or "tiny"."""
        return self._table.encoding

    @property
    def nbytes(self) -> int:
        """The length of the file."""
        return self._table.nbytes

    @property
    def format_version(self) -> int:
        """The version of the file's format."""
        return self._table.format_version

    @property
    def path(self) -> Path | None:
        """The absolute path of the mapped file, or None for a table in memory."""
        return self._path

    @property
    def start(self) -> str:
        """The empty grid, with X or the first player to move."""
        return self._table.start

    def position(self, position: Position, to_move: str | int | None = None) -> str:
        """The full notation of a text, or of an array as `values` takes them.

        The cells of a board take `to_move` as in `values`.
        """
        if not isinstance(position, str):
            return read_position(self._table, position, to_move)
        if to_move is not None:
            raise TypeError("to_move goes with an array; a text names the side after a colon")
        return self._table.normalise(position)

    def array(self, position: Position) -> NDArray[np.int64]:
        """The row lengths of a staircase, or the cells of a board, as `values` takes them."""
        numbers = self._table.numbers(self._text(position))
        return np.array(numbers, np.int64).reshape(array_shape(self._table))

    def to_move(self, position: Position) -> str:
        """The side to move: "O", "X", "first" or "second"."""
        return self._table.to_move(self._text(position))

    def play(self, position: Position, row: int, column: int) -> str:
        """The position after the side to move takes a cell."""
        return self._table.play(self._text(position), row, column)

    def value(self, position: Position) -> int:
        """The result of perfect play.

        On a staircase, the difference still to be scored. Under `difference`, O's lines
        minus X's at the end. Under `classic` and `misere`, 1 if O wins, -1 if X wins, or 0.
        """
        return self._table.outcome(self._text(position))[0]

    def winner(self, position: Position) -> str | None:
        """Under `classic` and `misere`, "O" or "X". None for a draw and in other games."""
        return self._table.outcome(self._text(position))[1]

    def plies(self, position: Position) -> int | None:
        """Under `classic` and `misere`, the moves left in perfect play. None in other games."""
        return self._table.outcome(self._text(position))[2]

    def moves(self, position: Position) -> list[Move]:
        """Every legal move, best first for the mover; ties by row, then by column."""
        return [Move(*fields) for fields in self._table.moves(self._text(position))]

    def best_moves(self, position: Position) -> list[Move]:
        """The moves that tie for best."""
        return [move for move in self.moves(position) if move.best]

    def best_move(self, position: Position) -> Move | None:
        """The first of `moves`, or None if the game is over."""
        fields = self._table.best_move(self._text(position))
        return None if fields is None else Move(*fields)

    def best_line(self, position: Position) -> list[Move]:
        """The best move of each side in turn, to the end of the game."""
        return [Move(*fields) for fields in self._table.best_line(self._text(position))]

    def opponent(self, level: str = "perfect", seed: int = 0) -> Opponent[Position, Move]:
        """A player at "easy", "medium", "hard" or "perfect"."""

        def choose(player: _native.Opponent, position: Position) -> Move | None:
            fields = self._table.choose(player, self._text(position))
            return None if fields is None else Move(*fields)

        return Opponent(choose, level, seed)

    def values(self, positions: ArrayLike, to_move: ArrayLike | None = None) -> NDArray[np.int64]:
        """The value of each of n positions, found with the GIL released.

        `positions` is a list of texts, or an array, which is far quicker. For a staircase
        that holds row lengths and has shape (n, rows). For boards it has shape (n, rows,
        columns) or (n, cells), and holds 1 for O, -1 for X and 0 for an empty cell; `to_move`
        is then "O" or "X" (or 1 or -1), once or for each board. Without it, under `classic`
        and `misere`, the side with one mark fewer moves, or X if the counts are equal.

        An illegal position raises `PositionError` with its `index`.
        """
        batch, _ = read_batch(self._table, positions, to_move)
        values = np.empty(batch.size, np.int64)
        self._table.values(batch, values)
        return values

    def move_values(self, positions: ArrayLike, to_move: ArrayLike | None = None) -> MoveValues:
        """The value of every move of each position. The arguments are those of `values`."""
        batch, shape = read_batch(self._table, positions, to_move)
        values = np.zeros(shape, np.int64)
        legal, best = np.zeros(shape, np.bool_), np.zeros(shape, np.bool_)
        plies = np.zeros(shape, np.int64) if self._table.has_plies else None
        flat_plies = None if plies is None else plies.ravel()
        self._table.move_values(batch, values.ravel(), legal.ravel(), best.ravel(), flat_plies)
        return MoveValues(values, legal, best, plies)

    def reachable(self, ply: int | None = None, distinct: bool = False) -> Arrays:
        """The positions that play reaches when X starts, ply by ply, as `values` takes them.

        Args:
            ply: Only those with so many cells taken.
            distinct: Only `canonical` boards: one of each symmetry class.

        Returns:
            The positions and `to_move`, which for a staircase is None.

        Raises:
            MemoryError: They would not fit. Go by ply, or `sample`.
        """
        return self._shaped(*self._table.reachable(_selection(ply, distinct)))

    def sample(
        self, n: int, seed: int = 0, ply: int | None = None, distinct: bool = False
    ) -> Arrays:
        """n independent and exactly uniform draws from `reachable`, with no need to list it."""
        selection, n = _selection(ply, distinct), at_least(0, "n", n)
        return self._shaped(*self._table.sample(selection, n, as_seed(seed)))

    def canonical(self, positions: ArrayLike) -> NDArray[np.int8]:
        """The same image of each board, whichever of its reflections and rotations is given.

        The positions are as for `values`. A staircase has no symmetry, so its own come back.
        """
        either_side = "X" if self._table.has_to_move and not has_letters(positions) else None
        batch, shape = read_batch(self._table, positions, either_side)
        images = np.empty(shape, np.int8)
        self._table.canonical(batch, images.ravel())
        return images

    def census(self, ply: int | None = None, distinct: bool = False) -> list[Tally]:
        """For each ply, how many positions are `reachable` and how they end under best play."""
        return [Tally(*fields) for fields in self._table.census(_selection(ply, distinct))]

    def verify(self, *, deep: bool = False) -> None:
        """Check every byte against its checksum, and raise `TableError` at the first fault.

        If `deep`, also prove every value from the rules, on all cores.
        """
        # Even before a proof, whose own pass over the bytes does not stop for Ctrl-C.
        self._table.verify()
        if deep:
            self._table.verify_deep()

    def to_bytes(self) -> bytes:
        """The whole file."""
        return self._table.to_bytes()

    def __repr__(self) -> str:
        rule = f" {self.rule}, {self.line} in a line" if self.rule else ""
        place = "in memory" if self._path is None else f"at {str(self._path)!r}"
        return f"<retrotab.Table: {self.game} {self.rows}x{self.columns}{rule}, {place}>"

    def __getstate__(self) -> dict[str, Any]:
        if self._path is None:
            return {"checked": self._checked, "bytes": self.to_bytes()}
        is_open = "_table" in vars(self)
        identity = _identify(self._table) if is_open else self._pickled_identity
        return {"checked": self._checked, "path": str(self._path), "identity": identity}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._checked = state["checked"]
        if "path" in state:
            self._path, self._pickled_identity = Path(state["path"]), state["identity"]
        else:
            self._path = None
            table = _native.from_bytes(state["bytes"], None, self._checked)
            assert isinstance(table, _native.Table)
            self._table = table

    def __copy__(self) -> Table:
        return self

    def __deepcopy__(self, memo: object) -> Table:
        return self

    @cached_property
    def _table(self) -> _native.Table:
        """Maps an unpickled table at first use: a `Pool` hangs if unpickling a task raises."""
        assert self._path is not None
        table = _native.open(self._path, None, self._checked)
        if not isinstance(table, _native.Table) or _identify(table) != self._pickled_identity:
            raise TableError(f"{self._path}: the file no longer holds the table that was pickled")
        return table

    def _questions(self, start: Position | None = None) -> _native.Questions:
        return self._table.questions(None if start is None else self._text(start))

    def _shaped(self, numbers: NDArray[np.int8], to_move: NDArray[np.int8]) -> Arrays:
        positions = numbers.reshape(len(to_move), *array_shape(self._table))
        return positions, to_move if self._table.has_to_move else None

    def _text(self, position: Position) -> str:
        return position if isinstance(position, str) else self.position(position)
