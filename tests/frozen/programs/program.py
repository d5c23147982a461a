"""A Python program written against 0.1.0. Never edit it."""

import dataclasses
import pickle

import numpy as np
import retrotab
from retrotab import Move, MoveValues, PositionError, Table, TableError


def boards() -> None:
    table: Table = retrotab.build_tictactoe(3, 3, line=3, rule="classic", threads=1)
    assert (table.game, table.rule, table.encoding) == ("tictactoe", "classic", "fast")
    assert (table.winner("XO./.../..."), table.plies("XO./.../...")) == ("X", 5)
    best: Move | None = table.best_move("XO./.../...")
    assert best == Move(1, 0, -1, True, 0, "XO./X../...:o", "X", 5)
    assert dataclasses.replace(best, best=False).row == 1
    assert table.play(table.start, 1, 1) == ".../.X./...:o"

    batch = np.stack([table.array("XO./.../..."), table.array("X../.../O.O:x")])
    assert table.values(batch, "X").tolist() == [-1, 1]
    moves: MoveValues = table.move_values(batch, to_move=-1)
    assert np.flatnonzero(moves.best[0]).tolist() == [3, 4, 6]
    assert moves.legal.sum() == 13 and moves.values[1].max() == 1

    old = retrotab.open("tests/frozen/v1/difference-3x3-small.rtab", checked=False)
    assert (old.format_version, old.positions, old.value(".OO/X.O/OXO:x")) == (
        1,
        39366,
        2,
    )


def staircases() -> None:
    totals: list[int] = []
    table = retrotab.build_staircase(
        [[2, 7, 3], [9, 1, 2]],
        [[3, 7, 2], [2, 3, 1]],
        encoding="small",
        progress=lambda _, total: totals.append(total),
    )
    assert totals[-1] == table.positions == 10
    table.verify(deep=True)
    table = pickle.loads(pickle.dumps(retrotab.from_bytes(table.to_bytes())))
    assert table.value("2,0") + 1 == table.value([2, 0]) + 1 == 8
    assert [(move.row, move.column, move.value) for move in table.moves("1,0")] == [
        (0, 1, 0),
        (1, 0, 3),
    ]
    assert sum(move.score for move in table.best_line(table.start)) == 2
    try:
        table.values([[0, 0], [1, 2]])
    except PositionError as error:
        assert error.index == 1
    else:
        raise AssertionError("row 2 is longer than row 1")


def refusals() -> None:
    try:
        retrotab.open("tests/frozen/v1/dots-and-boxes-2x2-fast.rtab")
    except TableError as error:
        assert isinstance(error, ValueError)
    else:
        raise AssertionError("the game is not built in")


boards()
staircases()
refusals()
