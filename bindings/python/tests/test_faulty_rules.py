"""Slips that people make in their rules. Each is refused, and gets its value once mended."""

import copy
import dataclasses
import resource
import signal

import numpy as np
import pytest

import retrotab
from games import Stones
from retrotab import RulesError


class Partisan(Stones):
    """Each side has its own choice of how many stones to take."""

    def __init__(self, count, takes):
        self.count, self.takes = count, takes

    def moves(self, state):
        left, mover = state
        return [(take, 0, (left - take, 1 - mover)) for take in self.takes[mover] if take <= left]


def test_a_key_that_leaves_out_the_mover():
    rules = Partisan(5, [(1, 3), (1, 2)])
    with pytest.raises(
        RulesError, match=r"states \(\d, \d\) and \(\d, \d\) share a key.*move [23] "
    ):
        retrotab.solve(rules)
    rules.print = lambda state: f"{state[0]} for {'AB'[state[1]]}"
    with pytest.raises(RulesError, match=r"\d for A"):
        retrotab.solve(rules)
    rules.key = None
    assert retrotab.solve(rules).value((5, 0)) == -1


class Slotted:
    __slots__ = ("flag", "left")

    def __init__(self, left, flag):
        self.left, self.flag = left, flag


@dataclasses.dataclass
class Blind:
    """Its hash, its equality and its text all leave the flag out, as the key does."""

    left: int
    flag: int = dataclasses.field(compare=False, repr=False)

    def __hash__(self):
        return self.left


FORMS = {
    "tuple": (lambda *parts: parts, tuple),
    "list": (lambda *parts: list(parts), tuple),
    "dict": (lambda left, flag: {"left": left, "flag": flag}, dict.values),
    "array": (lambda *parts: np.array(parts), tuple),
    "slots": (Slotted, lambda state: (state.left, state.flag)),
    "blind": (Blind, lambda state: (state.left, state.flag)),
}


class Flagged:
    """The first move sets a flag, which changes nothing until the last move."""

    name = "flagged"

    def __init__(self, length, form="tuple"):
        self.length, (self.make, self.parts) = length, FORMS[form]

    def start(self):
        return self.make(self.length, 0)

    def to_move(self, state):
        return 0

    def moves(self, state):
        left, flag = self.parts(state)
        flags = (-1, -2) if left == self.length else (flag,) if left else ()
        return [(flag, 0, self.make(left - 1, flag)) for flag in flags]

    def result(self, state):
        return 1 if [*self.parts(state)][1] == -2 else -1

    def key(self, state):
        return next(iter(self.parts(state)))


@pytest.mark.parametrize("form", FORMS)
def test_finished_states_that_only_twins_lead_to(form):
    rules = Flagged(500, form)
    with pytest.raises(RulesError, match=r"result -1, and the second is finished.* result 1"):
        retrotab.solve(rules)
    rules.key = lambda state: tuple(rules.parts(state))
    assert retrotab.solve(rules).value(rules.start()) == 1


def test_the_deep_proof_checks_every_distinct_state():
    rules = Flagged(120_000)
    table = retrotab.solve(rules)
    with pytest.raises(RulesError, match="share a key"):
        table.verify(deep=True)


def test_a_large_game_has_a_sample_checked_to_its_end():
    class Tree:
        """Each leaf is reached twice. Among the last leaves, the two differ in their results."""

        name = "tree"
        start = lambda self: (1, 0)  # noqa: E731
        to_move = lambda self, state: 0  # noqa: E731
        key = lambda self, state: state[0]  # noqa: E731

        def moves(self, state):
            node = state[0]
            flags = () if node >= 2**18 else (0, 1) if node >= 2**17 else (0,)
            return [(0, 0, (2 * node + side, flag)) for side in (0, 1) for flag in flags]

        def result(self, state):
            return state[1] if state[0] > 2**19 - 2**11 else 0

    with pytest.raises(RulesError, match="share a key"):
        retrotab.solve(Tree())


def test_a_false_symmetry():
    class Walk(Stones):
        """A token goes left or right, but the two ends are not alike."""

        def moves(self, state):
            steps = (-1, 1) if abs(state[0]) < 3 else ()
            return [(step, 0, (state[0] + step, 0)) for step in steps]

        def result(self, state):
            return 1 if state[0] > 0 else -1

        def key(self, state):
            return abs(state[0])

    rules = Walk(0)
    with pytest.raises(RulesError, match=r"\(-3, 0\) and \(3, 0\)"):
        retrotab.solve(rules)
    rules.result = lambda state: 1
    assert retrotab.solve(rules).plies((0, 0)) == 3


def test_states_that_carry_their_history_are_solved():
    class Rules(Stones):
        def moves(self, state):
            left, mover, *history = state
            takes = [take for take in (0, 1) if left]
            return [(take, 0, (left - take, 1 - mover, *history, take)) for take in takes]

    # With two stones, whoever takes one loses, so both pass for ever.
    assert retrotab.solve(Rules(2)).value((2, 0)) == 0


class Nested(Stones):
    """Take one or two of four stones, which the starter wins in 3 plies."""

    def start(self):
        return [[4], 0]

    def key(self, state):
        return state[0][0], state[1]

    def moves(self, state):
        return self.style(state, [take for take in (1, 2) if take <= state[0][0]])


def copied_deeply(state, takes):
    for take in takes:
        yield take, 0, [[state[0][0] - take], 1 - state[1]]


def made_and_unmade(state, takes):
    for take in takes:
        state[0][0], state[1] = state[0][0] - take, 1 - state[1]
        yield take, 0, state
        state[0][0], state[1] = state[0][0] + take, 1 - state[1]


def copied_shallowly(state, takes):
    for take in takes:
        after = copy.copy(state)
        after[0][0] -= take
        after[1] ^= 1
        yield take, 0, after


def unmade_under_a_shallow_copy(state, takes):
    for take in takes:
        state[0][0] -= take
        yield take, 0, [state[0], 1 - state[1]]
        state[0][0] += take


def into_one_buffer(state, takes, buffer=[[0], 0]):  # noqa: B006
    for take, left, mover in [(take, state[0][0], state[1]) for take in takes]:
        buffer[:] = [left - take], 1 - mover
        yield take, 0, buffer


IN_PLACE = [made_and_unmade, copied_shallowly, unmade_under_a_shallow_copy, into_one_buffer]


@pytest.mark.parametrize("collect", [iter, list])
@pytest.mark.parametrize("style", IN_PLACE)
def test_states_that_are_changed_in_place(style, collect):
    rules = Nested()
    rules.style = lambda *arguments: collect(style(*arguments))
    with pytest.raises(RulesError, match="changed in place"):
        retrotab.solve(rules)


@pytest.mark.parametrize("style", IN_PLACE)
def test_states_that_are_changed_in_place_during_a_probe(style):
    rules = Nested()
    rules.style = copied_deeply
    table = retrotab.solve(rules)
    assert (table.value(rules.start()), table.plies(rules.start())) == (1, 3)
    rules.style = style
    for probe in table.moves, table.best_move, table.best_line, table.opponent().choose:
        with pytest.raises(RulesError, match="changed in place"):
            probe(rules.start())


def test_a_shared_part_that_the_key_leaves_out():
    class Rules(Stones):
        """Discs drop into two columns of two. The columns' heights are not copied."""

        def start(self):
            return frozenset(), 0, [0, 0]

        def moves(self, state):
            discs, mover, heights = state
            for column in (0, 1):
                if heights[column] < 2:
                    heights[column] += 1
                    yield column, 0, (discs | {(column, heights[column])}, 1 - mover, heights)

    with pytest.raises(RulesError, match="changed in place"):
        retrotab.solve(Rules())


def test_a_cache_in_a_state_is_harmless():
    class Rules(Stones):
        def start(self):
            return 21, 0, []

        def moves(self, state):
            if not state[2]:
                state[2].extend(super().moves(state[:2]))
            return [(take, 0, (*after, [])) for take, _, after in state[2]]

    assert retrotab.solve(Rules()).plies((21, 0, [])) == 11


def test_scoring_that_is_left_out_where_it_matters():
    class Points(Stones):
        def moves(self, state):
            return [(take, -take if state[1] else take, to) for take, _, to in super().moves(state)]

        def result(self, state):
            return 0

    margins = Stones()
    margins.key, margins.result = None, lambda state: 14 if state[1] else 2
    for rules in Points(), margins:
        with pytest.raises(RulesError, match="name no scoring"):
            retrotab.solve(rules)
    # Both take three each time, and the starter has the last of seven turns.
    assert retrotab.solve(Points(), "sum").value((21, 0)) == 3
    assert retrotab.solve(margins, "outcome").value((21, 0)) == 1


def test_rules_that_change_under_one_name():
    data = retrotab.solve(Partisan(21, [(1, 2, 3)] * 2)).to_bytes()
    with pytest.raises(retrotab.TableError, match="have changed"):
        retrotab.from_bytes(data, rules=Partisan(21, [(1, 2)] * 2))


def test_a_stopped_build_keeps_nothing_of_rules_that_were_mended(tmp_path):
    class Tree(Stones):
        def moves(self, state):
            return [(side, 0, (2 * state[0] + side, 0)) for side in (1, 2) if state[0] < 2**13 - 1]

        def result(self, state):
            return state[0] * 2654435761 % 101

    path, rules = tmp_path / "tree.rtab", Tree(0)
    nearly_all = len(retrotab.solve(rules, "sum").to_bytes()) - 30
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (nearly_all, limits[1]))
    try:
        with pytest.raises(OSError):
            retrotab.solve(rules, "sum", path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    rules.result = lambda state: 777 if state[0] == 12345 else Tree.result(rules, state)
    assert retrotab.solve(rules, "sum", path).value((6172, 0)) == 777
