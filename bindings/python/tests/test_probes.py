"""One position at a time."""

import doctest
import re

import numpy as np
import pytest

import known
import retrotab

WINNERS = {1: "O", 0: None, -1: "X"}


@pytest.mark.parametrize("answer", known.LEGAL, ids=str)
def test_known_answer(answer):
    table, position = known.table(answer.table), answer.position
    assert table.to_move(position) == answer.to_move
    assert (table.value(position), table.plies(position)) == (answer.value, answer.plies)

    moves = table.moves(position)
    assert [(m.row, m.column, m.value, m.plies, m.best) for m in moves] == answer.moves
    assert table.best_moves(position) == moves[: sum(move[-1] for move in answer.moves)]
    assert table.best_move(position) == (moves[0] if moves else None)
    assert [(move.row, move.column) for move in table.best_line(position)] == answer.line

    winners = {} if answer.plies is None else WINNERS
    assert table.winner(position) == winners.get(answer.value)
    for move in moves:
        assert move.winner == winners.get(move.value)
        assert move.next == table.play(position, move.row, move.column)
        assert move.value == move.score + table.value(move.next)


@pytest.mark.parametrize("answer", known.LEGAL, ids=str)
def test_text_and_array_are_the_same_position(answer):
    table = known.table(answer.table)
    assert table.array(answer.position).tolist() == answer.array
    to_move = answer.to_move if answer.is_board else None
    assert table.position(answer.array, to_move) == answer.position


@pytest.mark.parametrize("answer", known.ILLEGAL, ids=str)
@pytest.mark.parametrize(
    "probe", ["value", "to_move", "moves", "best_move", "best_line", "position", "array"]
)
def test_known_refusal(answer, probe):
    with pytest.raises(retrotab.PositionError, match=re.escape(answer.error)) as raised:
        getattr(known.table(answer.table), probe)(answer.position)
    assert raised.value.index is None


@pytest.mark.parametrize("position", ["3,1", "3 1 0", [3, 1], (3.0, 1.0), np.uint8([3, 1, 0])])
def test_short_forms(position):
    table = known.table("staircase-10x10.rtab")
    assert table.value(position) == -393057
    assert table.position(position) == "3,1,0,0,0,0,0,0,0,0"


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ([2.5, 1], "2.5 is not a whole number"),
        ([3, -1], "length of row 2"),
        ([2**70], "far too large"),
        ([[3, 1]], r"shape \(2,\), found shape \(1, 2\)"),
        ([], "found shape"),
        (3, "found shape"),
    ],
)
def test_bad_row_lengths(position, message):
    with pytest.raises(retrotab.PositionError, match=message):
        known.table("staircase-sample.rtab").value(position)


@pytest.mark.parametrize("position", [None, b"3,1", {3, 1}, ["3", "1"]])
def test_wrong_type(position):
    with pytest.raises(TypeError, match="whole numbers"):
        known.table("staircase-sample.rtab").value(position)


@pytest.mark.parametrize(
    ("row", "column", "message"),
    [(0, 0, "already taken"), (1, 1, "taken first"), (2, 0, "outside"), (-1, 0, "outside")],
)
def test_illegal_move(row, column, message):
    with pytest.raises(retrotab.PositionError, match=message):
        known.table("staircase-sample.rtab").play("1,0", row, column)


def test_package_docstring():
    results = doctest.testmod(retrotab)
    assert results.attempted and not results.failed
