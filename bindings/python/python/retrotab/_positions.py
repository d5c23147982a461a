"""Checking arrays of positions against the shape of a table."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import PositionError
from ._integers import EntryError, Integers, as_array, as_integers

_MOST_CELLS = 25


class Batch(NamedTuple):
    """Positions as the native half takes them."""

    size: int
    width: int
    numbers: Integers
    to_move: Integers | None


def array_shape(table: _native.Table) -> tuple[int, ...]:
    """The shape of one position written in full."""
    return tuple(table.form[1])


def read_position(table: _native.Table, position: ArrayLike, to_move: ArrayLike | None) -> str:
    """The notation of one array."""
    if table.has_to_move and has_letters(position):
        suffix = "" if to_move is None else ":" + ("O" if _sides(to_move, 1).item() > 0 else "X")
        return table.normalise(f"{np.asarray(position, object).tolist()}{suffix}")
    array = as_array("the position", position)
    if not _fits(table, array.shape):
        raise PositionError(f"expected {_describe(table, '')}, found shape {array.shape}")
    try:
        batch = _batch(table, array[np.newaxis], to_move)
    except EntryError as error:
        raise PositionError(str(error)) from None
    side = None if batch.to_move is None else batch.to_move.item()
    return table.position(batch.numbers.tolist(), side)


def read_batch(
    table: _native.Table, positions: ArrayLike, to_move: ArrayLike | None
) -> tuple[Batch, tuple[int, ...]]:
    """The batch, and the shape of an array with an entry for each possible move."""
    if has_letters(positions):
        return _read_written(table, positions, to_move)
    array = as_array("positions", positions)
    if array.shape == (0,):
        array = array.reshape(0, *array_shape(table))
    if not _fits(table, array.shape[1:]):
        raise ValueError(f"expected {_describe(table, 'n, ')}, found shape {array.shape}")
    try:
        batch = _batch(table, array, to_move)
    except EntryError as error:
        raise PositionError(str(error), error.place[0]) from None
    return batch, (len(array), *array_shape(table)) if _is_list(table) else array.shape


def has_letters(entries: Any) -> bool:
    """Whether the first entries have text among them, as a position or as a board's marks."""
    if isinstance(entries, list | tuple):
        return any(map(has_letters, entries[:_MOST_CELLS]))
    if getattr(getattr(entries, "dtype", None), "kind", None) in ("U", "T", "O"):
        return has_letters(np.ravel(entries)[:_MOST_CELLS].tolist())
    return isinstance(entries, str)


def _read_written(
    table: _native.Table, positions: Any, to_move: ArrayLike | None
) -> tuple[Batch, tuple[int, ...]]:
    if isinstance(positions, str):
        raise TypeError("expected a list of positions, found one text; `value` takes that")
    if to_move is not None:
        raise TypeError("to_move goes with numbers; a text names the side after a colon")
    texts = [
        each if isinstance(each, str) else str(np.asarray(each, object).tolist())
        for each in positions
    ]
    numbers, sides = table.read_texts(texts)
    shape = array_shape(table)
    return Batch(len(texts), math.prod(shape), numbers, sides), (len(texts), *shape)


def _is_list(table: _native.Table) -> bool:
    return len(array_shape(table)) == 1


def _fits(table: _native.Table, shape: tuple[int, ...]) -> bool:
    if _is_list(table):
        # As in the notation, trailing zeros are optional.
        return len(shape) == 1 and shape[0] > 0
    return shape in (array_shape(table), (math.prod(array_shape(table)),))


def _describe(table: _native.Table, lead: str) -> str:
    entries, shape = table.form
    flat = f"({lead}{math.prod(shape)}{'' if lead else ','})"
    nested = "" if _is_list(table) else f"({lead}{', '.join(map(str, shape))}) or "
    return f"{entries} of shape {nested}{flat}"


def _batch(table: _native.Table, array: NDArray[Any], to_move: ArrayLike | None) -> Batch:
    if to_move is None and table.has_to_move and not table.has_plies:
        raise TypeError(
            "cells do not say who moves: give to_move to values(), move_values() or position()"
        )
    if to_move is not None and not table.has_to_move:
        raise TypeError(f"a {table.game} takes no to_move: its {table.form[0]} say who moves")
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
