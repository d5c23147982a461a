"""Solving a game into a table."""

from collections.abc import Callable
from typing import TypeAlias

from numpy.typing import ArrayLike

from . import _native
from ._integers import EntryError, Integers, as_array, as_integers, at_least
from ._rules import Action_co, Puzzle, Rules, RulesTable, State
from ._table import StrPath, Table, wrap

Progress: TypeAlias = Callable[[int, int], object]

_MOST_KEYS = 2**32 - 1


def build_staircase(
    first: ArrayLike,
    second: ArrayLike,
    *,
    path: StrPath | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    force: bool = False,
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
        force: Whether to replace a file that is not a table, and to start a build that seems too
            large for the memory or the disk.

    Raises:
        ValueError: A score is a fraction, or a score or the size is past the limits.
        MemoryError, OSError: The build will not fit, or the file cannot be written.
    """
    a, b = _matrix("first", first), _matrix("second", second)
    if a.shape != b.shape:
        raise ValueError(f"first has shape {a.shape}, but second has shape {b.shape}")
    rows, columns = a.shape
    build = _build(path, encoding, threads, progress, force)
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
    force: bool = False,
) -> Table:
    """Solve a board of up to 25 cells.

    Args:
        line: The number of cells in a line, or None for the shorter side.
        rule: "difference", "classic" or "misere".
        path, encoding, threads, progress, force: As for `build_staircase`.
    """
    rows, columns = at_least(1, "rows", rows), at_least(1, "columns", columns)
    line = min(rows, columns) if line is None else at_least(1, "line", line)
    build = _build(path, encoding, threads, progress, force)
    return wrap(build.tictactoe(rows, columns, line, rule), path, True)


def solve(
    rules: Puzzle[State, Action_co] | Rules[State, Action_co],
    scoring: str | None = None,
    path: StrPath | None = None,
    limit: int | None = None,
    *,
    record: bool = False,
    tolerance: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    force: bool = False,
) -> RulesTable[State, Action_co]:
    """Solve a game from its rules, on the calling thread.

    Apart from checks, `moves` is called once for each key that play reaches.

    Args:
        scoring: "outcome" to play for a win, with the sign of `result` naming the winner and
            endless play a draw; or "sum" for the moves' scores plus the result, with no cycles.
            Left out, it is "puzzle" for a `Puzzle`, "expected" for rules with `chances`, and
            otherwise "outcome", unless that would drop a score or the size of a win.
        limit: The most positions to find.
        record: Whether to store every state's text, drawing and moves, so that the table can be
            played without the rules. That is refused past a million states.
        tolerance: In a game with dice, the greatest error of a value. None is 1e-7 of their range.
        memory: The most bytes for the solver, which does the rest of its work on disk. The states
            and their moves stay in memory all the same, and `limit` caps those.
        progress: Called now and then with the positions done and those found: first as the rules
            are asked for their moves, and then as they are solved.
        threads: It has no effect, since the rules are called on one thread.
        path, force: As for `build_staircase`, but a stopped build starts afresh.

    Raises:
        MemoryError: The game has more than `limit` positions, or would not fit in memory.
        RulesError: The rules break their contract. What they raise themselves comes through.
    """
    limit = _MOST_KEYS if limit is None else min(at_least(0, "limit", limit), _MOST_KEYS)
    # Rules need not be safe to call from other threads, and the GIL would let only one run.
    threads = 1 if threads is None else min(threads, 1)
    build = _build(path, None, threads, progress, force, tolerance, memory)
    return RulesTable(_native.RulesTable.solve(rules, scoring, limit, record, build), rules, path)


def _build(
    path: StrPath | None,
    encoding: str | None,
    threads: int | None,
    progress: Progress | None,
    force: bool,
    tolerance: float | None = None,
    memory: int | None = None,
) -> _native.Build:
    threads = 0 if threads is None else at_least(1, "threads", threads)
    memory = None if memory is None else at_least(1, "memory", memory)
    return _native.Build(path, encoding, threads, progress, force, tolerance, memory)


def _matrix(name: str, scores: ArrayLike) -> Integers:
    array = as_array(name, scores)
    if array.ndim != 2:
        raise ValueError(f"expected a matrix for {name}, found shape {array.shape}")
    _native.Build.check_staircase_size(*array.shape)
    try:
        return as_integers(array)
    except EntryError as error:
        raise ValueError(f"{name}{list(error.place)}: {error}") from None
