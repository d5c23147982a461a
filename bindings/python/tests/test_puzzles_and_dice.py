"""Many starts, puzzles and dice. The examples are held against published facts."""

import collections
import itertools
import pickle
from fractions import Fraction

import pytest

import retrotab
from eight_puzzle import EightPuzzle
from games import Stones
from king_and_rook import BLACK, WHITE, KingAndRook
from pig import Pig, State


def test_further_starts_are_solved_and_recorded():
    rules = Stones(2)
    rules.starts = lambda: ((count, 1) for count in (8, 8, 5))
    table = retrotab.solve(rules, record=True)
    table.verify(deep=True)
    assert (table.positions, table.value((8, 1))) == (9, 1)
    assert retrotab.from_bytes(table.to_bytes()).value("(8, 1)") == 1


def test_starts_that_never_end_meet_the_limit():
    rules = Stones()
    rules.starts = lambda: zip(itertools.count(), itertools.repeat(0))
    with pytest.raises(MemoryError, match="limit of 1000"):
        retrotab.solve(rules, limit=1000)


def test_a_puzzle_whose_moves_cannot_be_undone():
    class Countdown:
        name = "countdown"

        def start(self):
            return 9

        def moves(self, left):
            return [(take, 0, left - take) for take in (2, 3) if take <= left]

        def is_goal(self, left):
            return left in (0, 4)

    table = retrotab.solve(Countdown(), record=True)
    table.verify(deep=True)
    plies = {9: 2, 7: 1, 6: 1, 5: 2, 4: 0, 3: 1, 2: 1, 1: None, 0: 0}
    assert (table.scoring, table.positions) == ("puzzle", len(plies))
    for left, fewest in plies.items():
        assert (table.value(left), table.plies(left)) == (int(fewest is not None), fewest)
        assert len(table.best_line(left)) == (fewest or 0)
    assert retrotab.from_bytes(table.to_bytes()).plies("5") == 2


def test_the_8_puzzle():
    table, distances = retrotab.solve(EightPuzzle()), collections.Counter()
    for tiles in itertools.permutations("12345678"):
        if sum(a > b for a, b in itertools.combinations(tiles, 2)) % 2 == 0:
            text = "".join(tiles)
            distances.update(table.plies(f"{text[:gap]}.{text[gap:]}") for gap in range(9))
    # OEIS A089473.
    assert [distances[plies] for plies in range(32)] == [
        *(1, 2, 4, 8, 16, 20, 39, 62, 116, 152, 286, 396, 748, 1024, 1893, 2512, 4485, 5638),
        *(9529, 10878, 16993, 17110, 23952, 20224, 24047, 15578, 14560, 6274, 3910, 760, 221, 2),
    ]
    assert table.positions == 181_440


def test_king_and_rook():
    rules = KingAndRook()
    table, states = retrotab.solve(rules), {rules.key(it): it for it in rules.starts()}.values()
    outcomes = collections.Counter((state.mover, table.value(state)) for state in states)
    # The counts are those of syzygy-tables.info.
    assert outcomes == {(WHITE, 1): 21_959, (BLACK, 1): 25_260, (BLACK, 0): 2_796}
    assert max(table.plies(state) or 0 for state in states) == 32


def test_pig():
    # Neller and Presser give the starter's chance.
    table = retrotab.solve(Pig(), tolerance=1e-5)
    assert (table.value(table.start) + 1) / 2 == pytest.approx(0.5306, abs=5e-5)


@pytest.mark.parametrize("tolerance", [None, 1e-3])
def test_pig_to_2_has_its_exact_value(tolerance):
    # Any throw but a 1 wins, so the starter's value v is 5/6 - v/6.
    exact, solved = Fraction(5, 7), retrotab.solve(Pig(2), tolerance=tolerance, record=True)
    for table, throw in [
        (pickle.loads(pickle.dumps(solved)), State(0, 0, 0, 0, True)),
        (retrotab.from_bytes(solved.to_bytes()), "roll"),
    ]:
        table.verify(deep=True)
        assert table.scoring == "expected" and 0 < table.error <= (tolerance or 2e-7)
        assert abs(table.value(table.start) - exact) <= table.error
        assert [move.probability for move in table.best_line(table.start)] == [None]
        outcomes = table.moves(throw)
        assert [move.action for move in outcomes] == [*"123456"]
        assert [move.probability for move in outcomes] == [pytest.approx(1 / 6)] * 6
        assert [move.value for move in outcomes] == pytest.approx([-exact, *[1] * 5], abs=1e-3)


def test_throws_with_one_key_may_differ_in_their_weights_but_not_in_their_odds():
    class Coins:
        name = "coins"

        def __init__(self, weights):
            self.weights = weights

        start = lambda self: "choose"  # noqa: E731
        to_move = lambda self, state: 0  # noqa: E731
        result = lambda self, state: 6 * (state == "heads")  # noqa: E731
        key = lambda self, state: state.rstrip("12")  # noqa: E731

        def moves(self, state):
            return [(coin, 1, coin) for coin in ("coin1", "coin2") if state == "choose"]

        def chances(self, state):
            sides = ["heads", "tails", "tails"]
            weights = {"coin1": [1, 2], "coin2": self.weights}.get(state, [])
            return [(side, weight, side) for side, weight in zip(sides, weights, strict=False)]

    assert retrotab.solve(Coins([2, 1, 3])).value("choose") == pytest.approx(3)
    with pytest.raises(retrotab.RulesError, match="coin1 and coin2 share a key"):
        retrotab.solve(Coins([2, 1]))
    with pytest.raises(retrotab.RulesError, match="must be `expected`"):
        retrotab.solve(Coins([1, 2]), "sum")
