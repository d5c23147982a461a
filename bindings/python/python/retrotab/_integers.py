"""Reading a caller's numbers as integers, exactly or not at all."""

import operator
import sys
from contextlib import suppress
from decimal import Decimal
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Integers: TypeAlias = NDArray[np.integer[Any]]

_LIMIT = 2**63


class EntryError(ValueError):
    """An entry that is no 64-bit integer."""

    def __init__(self, place: tuple[int, ...], entry: object) -> None:
        shown = repr(entry) if isinstance(entry, str) else entry
        super().__init__(f"{shown} {_fault(entry)}")
        self.place = place


def at_least(least: int, name: str, number: int) -> int:
    """A count that the native half can take."""
    number = operator.index(number)
    if number < least:
        raise ValueError(f"expected at least {least} for {name}, found {number}")
    if number > sys.maxsize:
        raise ValueError(f"{number} is far too large for {name}")
    return number


def as_seed(seed: int) -> int:
    """Any integer, as 64 bits."""
    return operator.index(seed) % 2**64


def as_array(name: str, numbers: ArrayLike) -> NDArray[Any]:
    """An array of the numbers as they are, so that its shape can be checked first."""
    if isinstance(numbers, np.ma.MaskedArray) and np.any(numbers.mask):
        raise ValueError(f"{name} has masked entries")
    try:
        array = np.asarray(numbers)
    except ValueError as error:
        raise ValueError(f"the rows of {name} differ in length") from error
    is_an_object = array.dtype.kind == "O" and array.ndim == 0
    if is_an_object or array.dtype.kind not in "iufO":
        found = type(numbers).__name__ if array.ndim == 0 else f"an array of {array.dtype}"
        raise TypeError(f"expected an array of whole numbers for {name}, found {found}")
    return array


def as_integers(array: NDArray[Any]) -> Integers:
    """The same numbers in a type and layout that the native half reads, seldom a copy."""
    if np.can_cast(array.dtype, np.int64):
        return np.require(array, array.dtype.newbyteorder("="), ["C", "ALIGNED"])
    with np.errstate(invalid="ignore"):
        if array.dtype.kind == "O":
            exact = ~np.vectorize(_fault, otypes=[bool])(array)
        elif array.dtype.kind == "f":
            exact = (np.abs(array) < np.longdouble(_LIMIT)) & (np.trunc(array) == array)
        else:
            exact = array < np.uint64(_LIMIT)
    if not exact.all():
        place = tuple(map(int, np.unravel_index(exact.argmin(), array.shape)))
        raise EntryError(place, array[place])
    return array.astype(np.int64, order="C")


def _fault(entry: Any) -> str | None:
    # These comparisons are exact for every kind of number. Decimal's NaNs refuse them.
    with suppress(ArithmeticError, ValueError):
        if isinstance(entry, Real | Decimal):
            number: Any = entry.item() if isinstance(entry, np.generic) else entry
            if number >= _LIMIT or number <= -_LIMIT:
                return "is far too large"
            if number == int(number):
                return None
    return "is not a whole number"
