"""A program written against the released manual. See README.md before you edit it."""

import pickle
import tempfile

import numpy as np
import retrotab
from retrotab import Move, PositionError, Table, TableError

State = tuple[int, int]


class Stones:
    """Take one to three of 21 stones. Whoever takes the last wins."""

    name = "stones"

    def start(self) -> State:
        return 21, 0

    def to_move(self, state: State) -> int:
        return state[1]

    def moves(self, state: State) -> list[tuple[int, int, State]]:
        left, mover = state
        takes = [take for take in (1, 2, 3) if take <= left]
        return [(take, 0, (left - take, 1 - mover)) for take in takes]

    def result(self, state: State) -> int:
        return 1 if state[1] else -1

    def key(self, state: State) -> int:
        return state[0]


def boards() -> None:
    table: Table = retrotab.build_tictactoe(3, 3, line=3, rule="classic", threads=1)
    assert (table.game, table.rule, table.encoding) == ("tictactoe", "classic", "fast")
    assert (table.winner("XO./.../..."), table.plies("XO./.../...")) == ("X", 5)
    best: Move | None = table.best_move("XO./.../...")
    assert best is not None and best in table.best_moves("XO./.../...")
    assert (best.row, best.column, best.value, best.best) == (1, 0, -1, True)
    assert (best.score, best.next) == (0, "XO./X../...:o")
    assert (best.winner, best.plies) == ("X", 5)
    block = table.opponent("medium", 7).choose("XX./.O./...")
    assert block is not None and (block.row, block.column) == (0, 2)
    assert table.play(table.start, 1, 1) == ".../.X./...:o"

    batch = np.stack([table.array("XO./.../..."), table.array("X../.../O.O:x")])
    assert table.values(batch, "X").tolist() == [-1, 1]
    moves = table.move_values(batch, to_move=-1)
    assert np.flatnonzero(moves.best[0]).tolist() == [3, 4, 6]
    assert moves.legal.sum() == 13 and moves.values[1].max() == 1

    old = retrotab.open("tests/frozen/v1/difference-3x3-small.rtab", checked=False)
    assert (old.format_version, old.positions, old.value(".OO/X.O/OXO:x")) == (
        1,
        39366,
        2,
    )


def data_sets() -> None:
    table = retrotab.read("tables/tictactoe-classic.rtab")
    boards, to_move = table.reachable()
    assert len(table.values(boards, to_move)) == 5478
    assert len(table.reachable(distinct=True)[0]) == 765
    assert len(np.unique(table.canonical(boards), axis=0)) == 765
    boards, to_move = table.sample(10, seed=1, ply=1)
    assert table.move_values(boards, to_move).keeps.any()
    assert sum(tally.finished for tally in table.census()) == 958


def own_rules() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/stones.rtab"
        table = retrotab.solve(Stones(), path=path, limit=100, threads=1)
        assert (table.value((21, 0)), table.plies((21, 0))) == (1, 11)
        assert (table.positions, table.scoring) == (22, "outcome")
        table = retrotab.open(path, rules=Stones())
        table.verify(deep=True)
        best = table.best_move((6, 1))
        assert best is not None
        assert (best.action, best.value, best.next, best.best) == (2, -1, (4, 0), True)
        assert len(table.best_line((21, 0))) == 11
        assert table.opponent("perfect", 0).choose((6, 1)) == best
        table = retrotab.from_bytes(table.to_bytes(), rules=Stones())
    try:
        table.value((22, 0))
    except PositionError:
        pass
    else:
        raise AssertionError("play never reaches 22 stones")
    assert retrotab.solve(Stones(), scoring="sum").plies((21, 0)) is None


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
data_sets()
own_rules()
staircases()
refusals()
