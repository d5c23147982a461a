"""Keys are equal exactly when Python says so, in every process and every release."""

import collections
import enum
import os
import subprocess
import sys

import numpy as np
import pytest

import known
import retrotab
from games import Stones

Pair = collections.namedtuple("Pair", "first second")
Number = enum.IntEnum("Number", "one two")

KEYS = [
    *(0, False, 1, True, np.True_, np.int8(1), Number.one, -1, np.int64(-1), -2, None),
    *(2**63, np.uint64(2**63), -(2**63), -(2**63) - 1, 2**128 - 1, 2**128, "-1", b"-1"),
    *("", b"", (), frozenset(), "a", np.str_("a"), b"a", ("a",), frozenset("a"), ((),), (None,)),
    *("ab", ("a", "b"), ("b", "a"), frozenset("ab"), frozenset("ba"), (("a", "b"),), ("ab",)),
    *((1, 2), Pair(1, 2), (True, Number.two), ((1,), 2), (1, (2,)), ((), (1, 2)), ((1, 2), ())),
    *(frozenset([0, 8]), frozenset([8, 0]), frozenset([(0, 8)]), frozenset([frozenset([0, 8])])),
]


class Fan:
    """One move to each of some states, which are their own keys."""

    name = "fan"

    def __init__(self, ends):
        self.ends = ends

    def start(self):
        return "root"

    def moves(self, state):
        is_root = isinstance(state, str) and state == "root"
        return [(nth, 0, end) for nth, end in enumerate(self.ends) if is_root]

    def to_move(self, state):
        return 0

    def result(self, state):
        return 0


def test_keys_are_equal_as_in_python():
    assert retrotab.solve(Fan(KEYS)).positions == 1 + len(set(KEYS))


def test_a_key_of_any_depth():
    deep = ()
    for _ in range(20_000):
        deep = (deep,)
    rules = Fan([])
    rules.starts = lambda: [deep, deep[0], (deep[0],)]
    assert retrotab.solve(rules).positions == 3


def test_a_state_that_is_no_key_needs_one():
    with pytest.raises(retrotab.RulesError, match=r"have no key, found \[1\], at state \(0, \[1\]"):
        retrotab.solve(Fan([(0, [1])]))


def test_keys_do_not_depend_on_the_process():
    script = """
import games, retrotab
rules = games.Stones()
rules.key = lambda state: (frozenset(map(str, range(state[0]))), None, b"x")
print(retrotab.solve(rules).to_bytes())
"""

    def run(seed):
        options = {"env": {**os.environ, "PYTHONHASHSEED": seed}, "cwd": os.path.dirname(__file__)}
        return subprocess.check_output([sys.executable, "-c", script], **options)

    assert run("1") == run("2")


def test_a_released_table_with_each_kind_of_key_opens():
    kinds = [int, str, bytes, lambda n: -n, lambda n: n << 100, lambda n: n << 20000]
    rules = Stones()
    rules.key = lambda state: kinds[state[0] % 6](state[0])
    table = retrotab.open(known.RELEASED / "stones.rtab", rules=rules)
    table.verify(deep=True)
    assert [table.value((left, 0)) for left in range(22)] == [-1, 1, 1, 1] * 5 + [-1, 1]
