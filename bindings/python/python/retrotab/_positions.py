"""Checking arrays of positions against the shape of a table."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import PositionError
from ._integers import EntryError, Integers, as_array, as_integers


class Batch(NamedTuple):
    """Positions as the native half takes them."""

    size: int
    width: int
    numbers: Integers
    to_move: Integers | None


def array_shape(table: _native.Table) -> tuple[int, ...]:
    """The shape of one position written in full."""
    return table.shape if _is_board(table) else table.shape[:1]


def read_position(table: _native.Table, position: ArrayLike, to_move: ArrayLike | None) -> str:
    """The notation of one array."""
    array = as_array("the position", position)
    if not _fits(table, array.shape):
        raise PositionError(f"expected {_describe(table, '')}, found shape {array.shape}")
    try:
        batch = _batch(table, array[np.newaxis], to_move)
    except EntryError as error:
        raise PositionError(str(error)) from None
    side = 0 if batch.to_move is None else batch.to_move.item()
    return table.position(batch.numbers.tolist(), side)


def read_batch(
    table: _native.Table, positions: ArrayLike, to_move: ArrayLike | None
) -> tuple[Batch, tuple[int, ...]]:
    """The batch, and the shape of an array with an entry for each possible move."""
    array = as_array("positions", positions)
    if array.shape == (0,):
        array = array.reshape(0, *array_shape(table))
    if not _fits(table, array.shape[1:]):
        raise ValueError(f"expected {_describe(table, 'n, ')}, found shape {array.shape}")
    try:
        batch = _batch(table, array, to_move)
    except EntryError as error:
        raise PositionError(str(error), error.place[0]) from None
    return batch, array.shape if _is_board(table) else (len(array), *array_shape(table))


def _is_board(table: _native.Table) -> bool:
    return table.game == "tictactoe"


def _fits(table: _native.Table, shape: tuple[int, ...]) -> bool:
    if _is_board(table):
        return shape in (table.shape, (math.prod(table.shape),))
    # As in the notation, trailing zeros are optional.
    return len(shape) == 1 and shape[0] > 0


def _describe(table: _native.Table, lead: str) -> str:
    rows, columns = table.shape
    tail = "" if lead else ","
    if _is_board(table):
        return f"cells of shape ({lead}{rows}, {columns}) or ({lead}{rows * columns}{tail})"
    return f"row lengths of shape ({lead}{rows}{tail})"


def _batch(table: _native.Table, array: NDArray[Any], to_move: ArrayLike | None) -> Batch:
    if to_move is None and _is_board(table):
        raise TypeError(
            "cells do not say who moves: give to_move to values(), move_values() or position()"
        )
    if to_move is not None and not _is_board(table):
        raise TypeError("a staircase takes no to_move: its row lengths say who moves")
    sides = None if to_move is None else _sides(to_move, len(array))
    return Batch(len(array), math.prod(array.shape[1:]), as_integers(array).ravel(), sides)


def _sides(to_move: ArrayLike, size: int) -> Integers:
    names = np.asarray(to_move)
    if names.shape not in ((), (size,)):
        raise ValueError(f"expected to_move of shape ({size},), found shape {names.shape}")
    if names.size and isinstance(names.flat[0], str):
        to_move = _signs(names.astype(str))
    return as_integers(np.broadcast_to(as_array("to_move", to_move), size))


def _signs(names: NDArray[np.str_]) -> NDArray[np.int8]:
    signs: NDArray[np.int8] = np.isin(names, ["O", "o"]).astype(np.int8)
    signs -= np.isin(names, ["X", "x"])
    if not signs.all():
        at = int(np.argmin(signs != 0))
        reason = f'expected "O" or "X" for to_move, found {names.item(at)!r}'
        raise PositionError(reason, at if names.ndim else None)
    return signs
