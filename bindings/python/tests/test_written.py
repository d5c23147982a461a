"""Positions as people write them, and tiny boards."""

import numpy as np
import pytest

import known
import retrotab

CLASSIC = "tictactoe-classic.rtab"
BOARD = "XO./.X./...:o"


@pytest.mark.parametrize(
    "written",
    [
        "x,o,b,b,x,b,b,b,b",
        "X O .\n. X .\n. . .",
        [["X", "O", ""], ["", "X", ""], ["", "", ""]],
        ["X", "O", None, None, "X", None, None, None, None],
        ["X", "O", 2, 3, "X", 5, 6, 7, 8],
        np.array(list("XO..X....")),
        [-1, 1, 0, 0, -1, 0, 0, 0, 0],
    ],
)
def test_a_board_in_any_form(written):
    table = known.table(CLASSIC)
    assert table.position(written) == BOARD
    # X opened in a corner and O answered on an edge, which loses.
    assert table.values([written, written]).tolist() == [-1, -1]


def test_a_list_of_marks_takes_a_side():
    assert known.table(CLASSIC).position(list("XO......."), "O") == "XO./.../...:o"


def test_a_batch_of_texts_names_the_bad_one():
    table = known.table("staircase-sample.rtab")
    assert table.values(["0", "1"]).tolist() == table.values([[0, 0], [1, 0]]).tolist() == [2, 0]
    assert table.move_values(np.array(["0"])).legal.tolist() == [[True, False]]
    with pytest.raises(retrotab.PositionError, match="a form that works") as refusal:
        known.table(CLASSIC).values([BOARD, "XO"])
    assert refusal.value.index == 1


def test_counts_that_cannot_say_who_moves():
    with pytest.raises(retrotab.PositionError, match=r"positions\[1\].*cannot say who moves"):
        known.table(CLASSIC).values([[0] * 9, [1, 1] + [0] * 7])


def test_a_tiny_board_answers_real_games_alone():
    tiny, fast = retrotab.build_tictactoe(rule="classic", encoding="tiny"), known.table(CLASSIC)
    assert (tiny.encoding, tiny.format_version) == ("tiny", 2)
    tiny.verify(deep=True)
    line = [move.next for move in fast.best_line("XO./.../...")]
    assert [tiny.moves(board) for board in line] == [fast.moves(board) for board in line]
    assert np.array_equal(tiny.move_values(line).plies, fast.move_values(line).plies)
    with pytest.raises(retrotab.PositionError, match=r"positions\[1\].*use `fast`"):
        tiny.values([BOARD, "XX./.../...:o"])
