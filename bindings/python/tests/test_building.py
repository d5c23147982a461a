"""Solving games from Python."""

import re
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import known
import retrotab


def shipped(name):
    return (known.TABLES / name).read_bytes()


@pytest.mark.parametrize("dtype", [None, "int8", "uint64", ">i4", "float32", "object"])
def test_staircase_from_lists_and_arrays(dtype):
    matrices = [np.array(each, dtype, order="F") if dtype else each for each in known.SAMPLE]
    assert retrotab.build_staircase(*matrices).to_bytes() == shipped("staircase-sample.rtab")


def test_staircase_to_a_file(tmp_path):
    first, second = np.split(np.loadtxt(known.TABLES / "staircase-10x10.txt", skiprows=1), 2)
    path = tmp_path / "棋.rtab"
    table = retrotab.build_staircase(first, second, path=path, threads=2)
    assert list(tmp_path.iterdir()) == [path] == [table.path]
    assert path.read_bytes() == shipped("staircase-10x10.rtab")


def test_a_tiny_staircase_answers_as_a_fast_one():
    first, second = np.split(np.loadtxt(known.TABLES / "staircase-10x10.txt", skiprows=1), 2)
    tiny = retrotab.build_staircase(first, second, encoding="tiny")
    fast = retrotab.build_staircase(first, second)
    assert tiny.encoding == "tiny"
    assert 8 * tiny.nbytes < 3 * tiny.positions
    profiles = -np.sort(-np.random.default_rng(1).integers(0, 11, (500, 10)))
    assert np.array_equal(tiny.values(profiles), fast.values(profiles))
    assert tiny.moves("4,2,1") == fast.moves("4,2,1")
    assert tiny.best_line(tiny.start) == fast.best_line(fast.start)


def test_tictactoe():
    assert retrotab.build_tictactoe().to_bytes() == shipped("tictactoe.rtab")
    assert retrotab.build_tictactoe(rule="classic").to_bytes() == shipped("tictactoe-classic.rtab")


def test_published_results():
    table = retrotab.build_tictactoe(3, 4, rule="classic", encoding="small")
    assert (table.line, table.encoding, table.winner(table.start)) == (3, "small", "X")
    table = retrotab.build_tictactoe(rule="misere")
    assert [(move.row, move.column) for move in table.best_moves(table.start)] == [(1, 1)]


@pytest.mark.parametrize("kind", [int, float, Fraction, Decimal])
def test_scores_at_the_limit_are_exact(kind):
    table = retrotab.build_staircase([[kind(10**12 - 1), 0]], [[0, kind(-(10**12))]])
    assert table.value("0") == 2 * 10**12 - 1


@pytest.mark.parametrize(
    ("score", "message"),
    [
        (2.5, "second[1, 2]: 2.5 is not a whole number"),
        (Fraction(1, 3), "second[1, 2]: 1/3 is not a whole number"),
        (Decimal("1.0000000000000000000001"), "is not a whole number"),
        (Decimal("sNaN"), "is not a whole number"),
        (Decimal("1e999999999"), "is far too large"),
        (float("nan"), "nan is not a whole number"),
        (None, "None is not a whole number"),
        (10**12 + 1, "1000000000001 in row 2, column 3 of matrix B is past the limit"),
        (-(2**63), "past the limit"),
        (2**64 + 1, "second[1, 2]: 18446744073709551617 is far too large"),
        (1e300, "far too large"),
    ],
)
def test_bad_score(score, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        retrotab.build_staircase(known.SAMPLE[0], [[3, 7, 2], [2, 3, score]])


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ([[1, 2]], [[1], [2]], r"shape \(1, 2\), but second has shape \(2, 1\)"),
        ([[1, 2], [3]], [[1]], "the rows of first differ in length"),
        ([1, 2], [1, 2], "expected a matrix for first"),
        ([[]], [[]], "at least one row and one column"),
        (np.broadcast_to(0, (10**6, 10**6)), [[1]], "past the limit"),
    ],
)
def test_bad_shape(first, second, message):
    with pytest.raises(ValueError, match=message):
        retrotab.build_staircase(first, second)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"rows": 9}, ValueError, "limit of 25 cells"),
        ({"rows": 7, "encoding": "fast"}, ValueError, "only into a `tiny` table"),
        ({"rows": -3}, ValueError, "at least 1 for rows"),
        ({"rows": 10**30}, ValueError, "far too large"),
        ({"rows": 2.5}, TypeError, "integer"),
        ({"line": 4}, ValueError, "1 to 3 cells"),
        ({"rule": "gomoku"}, ValueError, "difference, classic or misere"),
        ({"encoding": "huge"}, ValueError, "fast, small or tiny"),
        ({"threads": 0}, ValueError, "at least 1 for threads"),
    ],
)
def test_bad_option(options, error, message):
    with pytest.raises(error, match=message):
        retrotab.build_tictactoe(**options)


def test_build_that_cannot_fit():
    with pytest.raises(MemoryError, match="not enough memory"):
        retrotab.build_staircase(np.ones((32, 32)), np.ones((32, 32)))


def test_missing_folder(tmp_path):
    with pytest.raises(FileNotFoundError):
        retrotab.build_tictactoe(path=tmp_path / "missing" / "board.rtab")


def test_progress_reaches_the_total():
    reports = []
    retrotab.build_tictactoe(progress=lambda *report: reports.append(report))
    assert reports == sorted(reports)
    assert reports[-1] == (39366, 39366)


def test_stopped_build_keeps_the_old_table_and_can_be_run_again(tmp_path):
    path = tmp_path / "board.rtab"
    old = retrotab.build_tictactoe(rule="classic", path=path)
    with pytest.raises(ZeroDivisionError):
        retrotab.build_tictactoe(path=path, progress=lambda done, total: done / 0)
    assert path.read_bytes() == shipped("tictactoe-classic.rtab")

    retrotab.build_tictactoe(path=path)
    assert path.read_bytes() == shipped("tictactoe.rtab")
    assert old.plies("XO./.../...") == 5


def test_two_builds_to_one_file(tmp_path):
    def build_again(done, total):
        retrotab.build_tictactoe(path=tmp_path / "board.rtab")

    with pytest.raises(BlockingIOError, match="another build"):
        retrotab.build_tictactoe(path=tmp_path / "board.rtab", progress=build_again)
