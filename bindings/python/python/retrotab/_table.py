"""Opening a table and probing it."""

from __future__ import annotations

import os
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import TableError
from ._moves import Move, MoveValues
from ._positions import array_shape, read_batch, read_position

StrPath: TypeAlias = str | os.PathLike[str]
Position: TypeAlias = str | ArrayLike


def open(path: StrPath, *, checked: bool = True) -> Table:
    """Map a table file, in a time that does not grow with the table.

    If `checked`, each probe tests the checksum of what it reads, so that damage raises
    `TableError` and is never a wrong answer.

    The file stays mapped as long as the table lives. Deleting it or building over it is
    safe, but changing it in place, as `cp` does, is not: answers may come from the new
    bytes, and reading a page that was cut off ends the process. If that may happen, use `read`.
    """
    return wrap(_native.Table.open(path, checked), path, checked)


def read(path: StrPath) -> Table:
    """Read a whole table file into memory and verify it. The file may then change in any way."""
    return wrap(_native.Table.read(path), None, False)


def from_bytes(data: bytes | bytearray | memoryview, *, checked: bool = True) -> Table:
    """Open a copy of the bytes of a table file. `checked` is as for `open`."""
    if not isinstance(data, bytes):
        data = memoryview(data).tobytes()
    return wrap(_native.Table.from_bytes(data, checked), None, checked)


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


class Table:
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
            self._table = _native.Table.from_bytes(state["bytes"], self._checked)

    def __copy__(self) -> Table:
        return self

    def __deepcopy__(self, memo: object) -> Table:
        return self

    @cached_property
    def _table(self) -> _native.Table:
        """Maps an unpickled table at first use: a `Pool` hangs if unpickling a task raises."""
        assert self._path is not None
        table = _native.Table.open(self._path, self._checked)
        if _identify(table) != self._pickled_identity:
            raise TableError(f"{self._path}: the file no longer holds the table that was pickled")
        return table

    def _text(self, position: Position) -> str:
        return position if isinstance(position, str) else self.position(position)
