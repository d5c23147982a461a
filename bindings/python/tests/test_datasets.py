"""Listing, drawing and counting positions, against plain play and published counts."""

from collections import Counter

import numpy as np
import pytest

import known
import retrotab

CLASSIC = known.table("tictactoe-classic.rtab")


def texts(table, positions, to_move):
    sides = [None] * len(positions) if to_move is None else to_move
    return [table.position(*each) for each in zip(positions, sides, strict=True)]


def played(table):
    """The positions of each ply."""
    plies = [{table.start}]
    while len(plies) <= table.rows * table.columns:
        plies.append({move.next for position in plies[-1] for move in table.moves(position)})
    return plies


@pytest.mark.parametrize(
    "table",
    [
        CLASSIC,
        retrotab.build_tictactoe(2, 4, line=2, rule="misere", encoding="tiny"),
        retrotab.build_tictactoe(2, 3),
        retrotab.build_staircase(np.arange(15).reshape(5, 3), np.ones((5, 3))),
    ],
    ids=repr,
)
def test_the_listing_and_the_census_are_what_play_reaches(table):
    plies = played(table)
    assert sorted(texts(table, *table.reachable())) == sorted(set().union(*plies))
    for tally, (ply, expected) in zip(table.census(), enumerate(plies), strict=True):
        assert set(texts(table, *table.reachable(ply))) == expected
        signs = Counter(np.sign(table.value(position)) for position in expected)
        finished = sum(not table.moves(position) for position in expected)
        assert tally == (ply, len(expected), finished, signs[1], signs[0], signs[-1])


def test_published_counts():
    assert len(CLASSIC.reachable()[0]) == 5478
    assert len(CLASSIC.reachable(distinct=True)[0]) == 765
    assert sum(tally.finished for tally in CLASSIC.census(distinct=True)) == 138
    assert len(known.table("tictactoe-classic-4x4.rtab").reachable()[0]) == 9_722_011


def test_the_canonical_board_is_one_image_for_all_eight():
    boards, _ = CLASSIC.reachable()
    images = [
        np.rot90(side, turns, (1, 2)) for side in (boards, boards[:, ::-1]) for turns in range(4)
    ]
    canonical = CLASSIC.canonical(boards)
    assert all(np.array_equal(CLASSIC.canonical(image), canonical) for image in images)
    assert np.any([(image == canonical).all(axis=(1, 2)) for image in images], axis=0).all()
    distinct = CLASSIC.reachable(distinct=True)[0]
    assert np.array_equal(np.unique(canonical, axis=0), np.unique(distinct, axis=0))


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (CLASSIC, {}),
        (CLASSIC, {"ply": 7, "distinct": True}),
        (known.table("staircase-10x10.rtab"), {"ply": 20}),
        # One candidate in a million is in play, so these are listed.
        (retrotab.build_tictactoe(4, 4, line=1, rule="classic", encoding="tiny"), {}),
    ],
)
def test_a_sample_is_uniform_and_repeatable(table, options):
    listed = np.unique(table.reachable(**options)[0], axis=0)
    sample, _ = table.sample(40 * len(listed), seed=1, **options)
    drawn, counts = np.unique(sample, axis=0, return_counts=True)
    assert np.array_equal(drawn, listed)
    chi_squared = ((counts - 40) ** 2 / 40).sum()
    assert abs(chi_squared - len(listed)) < 5 * (2 * len(listed)) ** 0.5
    assert np.array_equal(table.sample(99, seed=1, **options)[0], sample[:99])
    assert not np.array_equal(table.sample(99, seed=2, **options)[0], sample[:99])


def test_what_cannot_be_had_is_refused():
    with pytest.raises(ValueError, match="ply from 0 to 9"):
        CLASSIC.reachable(ply=10)
    with pytest.raises(ValueError, match="at least 0"):
        CLASSIC.sample(-1)
    with pytest.raises(MemoryError, match="go by ply, or sample"):
        CLASSIC.sample(10**15)
    with pytest.raises(ValueError, match="nothing to draw"):
        retrotab.build_tictactoe(line=1, rule="classic").sample(1, ply=2)


def test_a_slower_win_keeps_the_outcome_but_is_not_best():
    moves = CLASSIC.move_values(["XX./O../O..:x", "XXX/OO./...:o"])
    assert moves.best[0].tolist() == [[False, False, True], [False] * 3, [False] * 3]
    winning = {(it.row, it.column) for it in CLASSIC.moves("XX./O../O..:x") if it.winner == "X"}
    assert set(map(tuple, np.argwhere(moves.keeps[0]))) == winning and len(winning) > 1
    assert not moves.keeps[1].any()


def test_an_opponent_repeats_its_seed_and_varies_without_it():
    def game(seed):
        opponent, positions = CLASSIC.opponent(seed=seed), [CLASSIC.start]
        while move := opponent.choose(positions[-1]):
            assert move.best
            positions.append(move.next)
        return tuple(positions)

    assert game(1) == game(1) and len(set(map(game, range(10)))) > 5
    with pytest.raises(ValueError, match="easy, medium, hard or perfect"):
        CLASSIC.opponent("expert")


def test_a_board_that_play_leaves_nearly_empty_is_sampled():
    # With two in a row, only the very last mark may touch another of its side.
    table = retrotab.build_tictactoe(3, 7, line=2, rule="classic", encoding="tiny")
    boards, to_move = table.sample(200, seed=1)
    waiting = boards.reshape(200, 3, 7) == np.reshape(to_move, (200, 1, 1))
    assert not (waiting[:, :, 1:] & waiting[:, :, :-1]).any()
    assert not (waiting[:, 1:] & waiting[:, :-1]).any()
    assert len(np.unique(boards, axis=0)) > 150
