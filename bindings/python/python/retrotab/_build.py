"""Solving a game into a table."""

import operator
import sys
from collections.abc import Callable
from typing import TypeAlias

from numpy.typing import ArrayLike

from . import _native
from ._integers import EntryError, Integers, as_array, as_integers
from ._table import StrPath, Table, wrap

Progress: TypeAlias = Callable[[int, int], object]


def build_staircase(
    first: ArrayLike,
    second: ArrayLike,
    *,
    path: StrPath | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Table:
    """Solve a staircase. The GIL is released, and Ctrl-C stops the build.

    Args:
        first: What the first player scores on each cell (matrix A): whole numbers from
            -10**12 to 10**12, with rows + columns at most 64.
        second: What the second player scores (matrix B), in the same shape.
        path: The file to write and map, or None for a table in memory. The file is
            replaced only once the table is whole, and the same call resumes a stopped build.
        encoding: "fast"; "small" for half the bytes and slower probes; or "tiny" for the fewest
            bytes. None is "fast", or "tiny" for a board that has no other.
        threads: The most threads to use, or None for all cores.
        progress: Called now and then with the positions done and their total. An
            exception that it raises stops the build.

    Raises:
        ValueError: A score is a fraction, or a score or the size is past the limits.
        MemoryError, OSError: The build will not fit, or the file cannot be written.
    """
    a, b = _matrix("first", first), _matrix("second", second)
    if a.shape != b.shape:
        raise ValueError(f"first has shape {a.shape}, but second has shape {b.shape}")
    rows, columns = a.shape
    build = _build(path, encoding, threads, progress)
    return wrap(build.staircase(rows, columns, a.ravel().tolist(), b.ravel().tolist()), path, True)


def build_tictactoe(
    rows: int = 3,
    columns: int = 3,
    *,
    line: int | None = None,
    rule: str = "difference",
    path: StrPath | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Table:
    """Solve a board of up to 25 cells.

    Args:
        line: The number of cells in a line, or None for the shorter side.
        rule: "difference", "classic" or "misere".
        path, encoding, threads, progress: As for `build_staircase`.
    """
    rows, columns = _count("rows", rows), _count("columns", columns)
    line = min(rows, columns) if line is None else _count("line", line)
    build = _build(path, encoding, threads, progress)
    return wrap(build.tictactoe(rows, columns, line, rule), path, True)


def _build(
    path: StrPath | None, encoding: str | None, threads: int | None, progress: Progress | None
) -> _native.Build:
    threads = 0 if threads is None else _count("threads", threads)
    return _native.Build(path, encoding, threads, progress)


def _count(name: str, number: int) -> int:
    number = operator.index(number)
    if number < 1:
        raise ValueError(f"expected at least 1 for {name}, found {number}")
    if number > sys.maxsize:
        raise ValueError(f"{number} is far too large for {name}")
    return number


def _matrix(name: str, scores: ArrayLike) -> Integers:
    array = as_array(name, scores)
    if array.ndim != 2:
        raise ValueError(f"expected a matrix for {name}, found shape {array.shape}")
    _native.Build.check_staircase_size(*array.shape)
    try:
        return as_integers(array)
    except EntryError as error:
        raise ValueError(f"{name}{list(error.place)}: {error}") from None
