"""Questions about a whole game, against plain play and facts that are known by hand."""

from collections import Counter

import pytest

import known
import retrotab
from games import Graph, Stones, reached

CLASSIC = known.table("tictactoe-classic.rtab")


def test_tic_tac_toe_has_its_published_positions():
    stats = CLASSIC.stats()
    assert stats.positions == sum(row.positions for row in stats.rows) == 5478
    # Of the 958 finished games, X wins 626 and O wins 316.
    assert [row.positions for row in stats if (row.outcome, row.plies) == ("loss", 0)] == [942]
    assert CLASSIC.plies(stats.longest_win.example) == stats.longest_win.plies == 5
    assert sorted(len(opening.moves) for opening in stats.openings) == [1, 4, 4]


def test_stones_are_counted_and_found_by_their_distance():
    table = retrotab.solve(Stones(10))
    expected = Counter(
        ("win", left // 4 * 2 + 1) if left % 4 else ("loss", left // 2) for left in range(11)
    )
    assert {(row.outcome, row.plies): row.positions for row in table.stats()} == expected
    assert sorted(left for left, _ in table.find(outcome="loss")) == [0, 4, 8]
    for plies in [range(3, 5), (3, 4)]:
        assert sorted(left for left, _ in table.find(plies=plies)) == [5, 6, 7, 8]
    assert sorted(left for left, _ in table.find(only_move=True)) == [2, 3, 5, 6, 7, 9, 10]
    assert len(list(table.find(limit=2))) == 2


@pytest.mark.parametrize("call", [{"outcome": "won"}, {"plies": -1}, {"plies": range(1, 9, 2)}])
def test_a_bad_filter_is_refused_at_the_call(call):
    with pytest.raises(ValueError, match="expected"):
        CLASSIC.find(**call)


def test_a_review_names_the_move_that_lost():
    plies = retrotab.solve(Stones(10)).review([1, 1, 3])
    assert [(ply.position, ply.move, ply.keeps, ply.better) for ply in plies] == [
        ((10, 0), 1, False, 2),
        ((9, 1), 1, True, None),
        ((8, 0), 3, True, None),
    ]
    assert [ply.keeps for ply in CLASSIC.review("1. r2c2 r1c2")] == [True, False]
    with pytest.raises(retrotab.PositionError, match="r2c2"):
        CLASSIC.review("r2c2 r2c2")


def test_a_strategy_leaves_a_multiple_of_four():
    table = retrotab.solve(Stones(10))
    moves = {advice.position[0]: advice.move for advice in table.strategy(0)}
    assert moves == {left: left % 4 for left in [10, 7, 6, 5, 3, 2, 1]}
    assert all(advice.outcome != "loss" for advice in CLASSIC.strategy("o"))
    with pytest.raises(ValueError, match='expected "O" or "X"'):
        CLASSIC.strategy("first")


def test_games_from_rules_are_sampled_and_labelled():
    rules = Graph(3, cyclic=True)
    table = retrotab.solve(rules, "outcome")
    states = table.sample(2000, seed=1)
    assert states == table.sample(2000, seed=1)
    assert set(map(rules.key, states)) == set(map(rules.key, reached(rules)))
    assert table.values(states).tolist() == [table.value(state) for state in states]
    for state in set(states):
        keeping = [move for move in table.moves(state) if move.value == table.value(state)]
        assert table.keeps(state) == keeping


def test_a_table_that_carries_its_rules_answers_in_texts():
    table = known.table("tapatan.rtab")
    assert [table.plies(text) for text in table.find("win", 3, limit=5)] == [3] * 5


def test_a_review_and_a_strategy_begin_at_any_position():
    table = retrotab.solve(Stones(10))
    assert [ply.keeps for ply in table.review([1], start=(6, 1))] == [False]
    assert [advice.move for advice in table.strategy(1, start=(3, 1))] == [3]
    line = CLASSIC.best_line("XO./.../...")
    assert [ply.best for ply in CLASSIC.review(line, start="XO./.../...")] == [True] * 5


def test_a_tiny_table_reads_the_positions_of_its_own_review():
    table = known.table("connect-four-5x4.rtab")
    assert [ply.position for ply in table.review("3 3 2")] == ["start", "3", "3 3"]
