"""Arrays of positions."""

import itertools
import re

import numpy as np
import pytest

import known
import retrotab

GRID = "staircase-10x10.rtab"


def misaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


LAYOUTS = {
    "plain": lambda array: array,
    "fortran": np.asfortranarray,
    "strided": lambda array: np.repeat(array, 2, axis=-1)[..., ::2],
    "reversed": lambda array: array[::-1].copy()[::-1],
    "swapped": lambda array: array.astype(array.dtype.newbyteorder()),
    "misaligned": misaligned,
}


@pytest.mark.parametrize("name", known.NAMES)
def test_known_answers(name):
    # Repeated, to span many of the pieces in which a batch is read.
    table, answers = known.table(name), known.legal(name) * 131
    values = table.values(*known.batch(answers))
    assert values.dtype == np.int64
    assert values.tolist() == [answer.value for answer in answers]

    expected = np.zeros((4, len(answers), *np.shape(answers[0].array)), int)
    for index, answer in enumerate(answers):
        for row, column, value, plies, best in answer.moves:
            place = (index, row, column) if answer.is_board else (index, row)
            expected[(slice(None), *place)] = value, True, best, plies or 0
    moves = table.move_values(*known.batch(answers))
    assert moves.legal.dtype == moves.best.dtype == bool
    assert np.array_equal([moves.values, moves.legal, moves.best], expected[:3])
    if answers[0].plies is None:
        assert moves.plies is None
    else:
        assert np.array_equal(moves.plies, expected[3])


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", [*np.typecodes["AllInteger"], *np.typecodes["Float"]])
def test_any_type_and_layout(dtype, layout):
    for name in [GRID] if np.dtype(dtype).kind == "u" else [GRID, "tictactoe.rtab"]:
        answers = known.legal(name)
        arrays = [LAYOUTS[layout](np.array(each, dtype)) for each in known.batch(answers) if each]
        assert known.table(name).values(*arrays).tolist() == [each.value for each in answers]


@pytest.mark.parametrize("encoding", ["fast", "small"])
@pytest.mark.parametrize("rule", ["difference", "classic", "misere"])
def test_batches_agree_with_single_probes_on_an_oblong_board(rule, encoding):
    table = retrotab.build_tictactoe(2, 3, line=3, rule=rule, encoding=encoding)
    boards = np.array(list(itertools.product([-1, 0, 1], repeat=6)))
    boards = boards[(boards == 0).any(axis=1)]
    for side in "OX":
        values, found = table.values(boards, side), table.move_values(boards, side)
        assert found.values.shape == boards.shape
        for index, board in enumerate(boards):
            position = table.position(board, side)
            assert values[index] == table.value(position)
            moves = {3 * m.row + m.column: (m.value, m.best) for m in table.moves(position)}
            places = np.flatnonzero(found.legal[index])
            assert {at: (found.values[index, at], found.best[index, at]) for at in places} == moves


@pytest.mark.parametrize("dtype", [str, object])
def test_sides_by_name(dtype):
    answers = known.legal("tictactoe.rtab")
    boards, _ = known.batch(answers)
    names = np.array([answer.to_move for answer in answers], dtype)
    table = known.table("tictactoe.rtab")
    assert table.values(boards, names).tolist() == [answer.value for answer in answers]
    names[5] = "?"
    with pytest.raises(retrotab.PositionError, match=r"positions\[5\]: .* found '\?'"):
        table.values(boards, names)


def test_trailing_zeros_are_optional():
    table = known.table(GRID)
    assert table.values([[3, 1]]).tolist() == [-393057]
    assert table.move_values([[3, 1]]).legal.tolist() == [[True] * 3 + [False] * 7]


@pytest.mark.parametrize("empty", [[], np.zeros((0, 10), int), np.zeros((0, 10), object)])
def test_empty_batch(empty):
    assert known.table(GRID).values(empty).shape == (0,)
    assert known.table(GRID).move_values(empty).values.shape == (0, 10)


@pytest.mark.parametrize("probe", ["values", "move_values"])
@pytest.mark.parametrize(
    ("dtype", "lengths", "message"),
    [
        ("int8", [1, 2], "row 2 is longer than row 1"),
        ("int8", [3, -1], "expected a whole number from 0 up for the length of row 2"),
        ("uint8", [255, 0], "row 1 is longer than the grid"),
        ("int64", [2**32 + 1, 0], "row 1 is longer than the grid"),
        ("uint64", [2**64 - 1, 0], "18446744073709551615 is far too large"),
        ("float32", [1.5, 0], "1.5 is not a whole number"),
        ("float64", [np.nan, 0], "nan is not a whole number"),
        ("float16", [np.inf, 0], "inf is far too large"),
        ("float64", [2.0**63, 0], "9.223372036854776e+18 is far too large"),
        ("object", [None, 0], "None is not a whole number"),
    ],
)
def test_bad_row_is_named_by_index(probe, dtype, lengths, message):
    positions = np.zeros((3000, 2), dtype)
    positions[[1234, 2999]] = np.array(lengths, dtype)
    expected = re.escape(f"positions[1234]: {message}")
    with pytest.raises(retrotab.PositionError, match=expected) as raised:
        getattr(known.table(GRID), probe)(positions)
    assert raised.value.index == 1234


@pytest.mark.parametrize(
    ("board", "side", "message"),
    [
        ([2] + [0] * 8, 1, "for a cell, found 2"),
        ([0] * 9, 0, "for to_move, found 0"),
        ([0] * 9, 0.5, "0.5 is not a whole number"),
        ([1, 1, 1, -1, -1, -1, 0, 0, 0], 1, "both sides have a line"),
    ],
)
def test_bad_board_is_named_by_index(board, side, message):
    with pytest.raises(retrotab.PositionError, match=message) as raised:
        known.table("tictactoe-classic.rtab").values([[0] * 9, board], [1, side])
    assert raised.value.index == 1


@pytest.mark.parametrize(
    ("name", "positions", "to_move", "error", "message"),
    [
        (GRID, [3, 1], None, ValueError, r"shape \(n, 10\), found shape \(2,\)"),
        (GRID, np.zeros((4, 0), int), None, ValueError, "found shape"),
        (GRID, [[3, 1], [2]], None, ValueError, "differ in length"),
        (GRID, np.ma.masked_equal([[3, 1]], 1), None, ValueError, "masked"),
        (GRID, "3,1", None, TypeError, "found one text"),
        (GRID, ["3,1"], "O", TypeError, "goes with numbers"),
        (GRID, [[True, False]], None, TypeError, "whole numbers"),
        (GRID, [[3, 1]], "O", TypeError, "takes no to_move"),
        ("tictactoe.rtab", np.zeros((3, 3), int), "O", ValueError, r"\(n, 3, 3\) or \(n, 9\)"),
        ("tictactoe.rtab", np.zeros((2, 9), int), None, TypeError, "give to_move"),
        ("tictactoe.rtab", np.zeros((2, 9), int), "first", ValueError, '"O" or "X"'),
        ("tictactoe.rtab", np.zeros((2, 9), int), [1], ValueError, r"to_move of shape \(2,\)"),
    ],
)
def test_bad_batch(name, positions, to_move, error, message):
    with pytest.raises(error, match=message):
        known.table(name).values(positions, to_move)
