"""Games whose rules are written in Python, against plain iteration and published facts."""

import collections
import functools
import gc
import pickle
import signal
import subprocess
import sys
import threading
import time
import weakref

import numpy as np
import pytest

import retrotab
from games import Graph, Stones, reached


def test_stones():
    rules = Stones()
    table = retrotab.solve(rules)
    assert table.positions == 22
    for left in range(22):
        for mover in (0, 1):
            assert table.value((left, mover)) == (1 if left % 4 else -1) * (1 - 2 * mover)
            assert table.plies((left, mover)) == left // 4 * 2 + (left % 4 > 0)
    moves = [(move.action, move.value, move.best, move.next) for move in table.moves((6, 1))]
    assert moves == [(2, -1, True, (4, 0)), (1, 1, False, (5, 0)), (3, 1, False, (3, 0))]
    assert len(table.best_line(rules.start())) == 11
    assert table.best_move((0, 0)) is None
    assert table.opponent(seed=3).choose((7, 0)).action == 3
    for probe in (table.value, table.moves, table.best_line):
        with pytest.raises(retrotab.PositionError):
            probe((22, 0))


@pytest.mark.parametrize("seed", range(20))
def test_outcomes_with_cycles_are_those_of_plain_iteration(seed):
    rules = Graph(seed, cyclic=True)
    states, scores = reached(rules), {}
    for _ in range(2 * len(states)):
        before = scores.copy()
        for state in states:
            rests = [before.get(after, 0) for _, _, after in rules.moves(state)]
            through = [rest - (rest > 0) + (rest < 0) for rest in rests]
            ending = 1000 * max(-1, min(1, rules.result(state)))
            scores[state] = (min if state[1] else max)(through, default=ending)
    table = retrotab.solve(rules, "outcome")
    table.verify(deep=True)
    for state, score in scores.items():
        expected = ((score > 0) - (score < 0), 1000 - abs(score) if score else None)
        assert (table.value(state), table.plies(state)) == expected
        assert not score or len(table.best_line(state)) == expected[1]
        assert all(move.value == expected[0] for move in table.best_line(state))


@pytest.mark.parametrize("seed", range(20))
def test_sums_are_those_of_minimax(seed):
    rules = Graph(seed, cyclic=False)

    @functools.cache
    def value(state):
        through = [score + value(after) for _, score, after in rules.moves(state)]
        return (min if state[1] else max)(through, default=rules.result(state))

    table = retrotab.solve(rules, scoring="sum")
    table.verify(deep=True)
    for state in reached(rules):
        assert (table.value(state), table.plies(state)) == (value(state), None)
        assert all(move.value == move.score + value(move.next) for move in table.moves(state))


def test_a_cycle_under_sum_is_shown_with_its_states():
    class Ring(Stones):
        def moves(self, state):
            return [("on", 1, (state[0] - 1 if state[0] > 7 else 9, 0))]

    with pytest.raises(retrotab.RulesError, match=r"\(7, 0\).*3 moves.*\(9, 0\), then \(8, 0\)"):
        retrotab.solve(Ring(), scoring="sum")


def test_moves_is_called_once_for_each_key_apart_from_a_bounded_sample():
    def calls(count):
        rules = Stones(count)
        rules.key = None
        assert retrotab.solve(rules).positions == 2 * count
        return collections.Counter(state for state in rules.asked if state[0] < count // 2)

    # The random games of the fingerprint never get so far from the start.
    once = calls(40_000)
    assert len(once) == 40_000 and set(once.values()) == {1}


def test_rules_are_called_on_the_calling_thread():
    class Rules(Stones):
        def moves(self, state):
            threads.add(threading.get_ident())
            return [(0, 0, (2 * state[0] + it, 0)) for it in (1, 2) if state[0] < 20_000]

    threads = set()
    retrotab.solve(Rules(0), threads=4).verify(deep=True)
    assert threads == {threading.get_ident()}


def test_numpy_scalars_are_numbers():
    class Rules(Stones):
        def to_move(self, state):
            return np.int8(state[1])

        def moves(self, state):
            return [(take, np.float32(0), to) for take, _, to in super().moves(state)]

        def result(self, state):
            return np.int64(super().result(state))

        def key(self, state):
            return np.uint8(state[0])

    assert retrotab.solve(Rules()).to_bytes() == retrotab.solve(Stones()).to_bytes()


def test_probes_keep_no_states():
    class State(list):
        pass

    class Rules(Stones):
        def moves(self, state):
            for take, score, after in super().moves(state):
                made.append(weakref.ref(after := State(after)))
                yield take, score, after

    made, rules = [], Rules()
    rules.table = retrotab.solve(rules)
    rules.table.best_line((21, 0))
    rules.table.opponent().choose((21, 0))
    rules.asked.clear()
    assert made and not any(state() is not None for state in made)
    rules = weakref.ref(rules)
    gc.collect()
    assert rules() is None


def test_threads_can_share_an_opponent():
    class Slow(Stones):
        def moves(self, state):
            time.sleep(0.001)
            return super().moves(state)

    table = retrotab.solve(rules := Stones())
    rules.__class__, opponent, chosen = Slow, table.opponent(), []
    play = lambda: chosen.extend(opponent.choose((7, 0)).action for _ in range(3))  # noqa: E731
    threads = [threading.Thread(target=play) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert chosen == [3] * 12


def test_a_file_opens_only_with_its_own_rules(tmp_path):
    path, rules = tmp_path / "stones.rtab", Stones()
    rules.parameters = [21]
    solved = retrotab.solve(rules, path=path)
    tables = [
        retrotab.open(path, rules=rules),
        retrotab.read(path, rules=rules),
        retrotab.from_bytes(solved.to_bytes(), rules=rules),
        pickle.loads(pickle.dumps(solved)),
    ]
    assert [table.plies((21, 0)) for table in tables] == [11] * 4
    for other in (Stones(), Graph(0, True), None):
        with pytest.raises(retrotab.TableError, match="rules"):
            retrotab.open(path, rules=other)

    rules.result = lambda state: 0
    with pytest.raises(retrotab.TableError, match="have changed"):
        retrotab.open(path, rules=rules)
    with pytest.raises(retrotab.TableError):
        solved.verify(deep=True)


def test_an_output_that_cannot_be_written_is_refused_before_the_walk(tmp_path):
    rules = Stones()
    with pytest.raises(FileNotFoundError):
        retrotab.solve(rules, path=tmp_path / "missing" / "stones.rtab")
    assert rules.asked == []


@pytest.mark.parametrize("method", ["start", "to_move", "moves", "result", "key"])
def test_an_exception_comes_through_with_its_traceback(method):
    def fail(*_):
        raise LookupError("mine")

    rules = Stones()
    table = retrotab.solve(rules)
    setattr(rules, method, fail)
    with pytest.raises(LookupError, match="mine") as raised:
        retrotab.solve(rules)
    assert raised.traceback[-1].name == "fail"
    with pytest.raises(LookupError, match="mine"):
        table.best_line(rules.start())


@pytest.mark.parametrize(
    ("method", "found", "words"),
    [
        ("to_move", -1, "0 or 1"),
        ("to_move", True, "not a bool"),
        ("to_move", np.False_, "not a bool"),
        ("moves", [(1, (0, 0))], "action, score, next state"),
        ("moves", [(1, 0.5, (0, 0))], "whole number"),
        ("result", 2**60, "whole number"),
        ("key", (1, [2]), r"tuple or frozenset.*found \[2\]"),
        ("key", 0.5, "tuple or frozenset"),
        ("chances", [(1, 0, (0, 0))], "for a weight"),
    ],
)
def test_a_wrong_answer_is_refused_with_its_state(method, found, words):
    rules = Stones()
    setattr(rules, method, lambda _: found)
    with pytest.raises(retrotab.RulesError, match=rf"{words}.*at state \("):
        retrotab.solve(rules)


def test_a_limit_and_progress():
    assert retrotab.solve(Stones(), limit=22).positions == 22
    with pytest.raises(MemoryError, match="limit of 21"):
        retrotab.solve(Stones(), limit=21)
    reports = []
    retrotab.solve(Stones(), progress=lambda *counts: reports.append(counts))
    assert reports[-1] == (22, 22)


ENDLESS = """
import resource, retrotab
class Endless:
    name = "endless"
    start = lambda self: 1
    to_move = result = lambda self, state: 0
    moves = lambda self, state: [(0, 0, state + 1)]
    key = lambda self, state: state
"""


def test_an_endless_game_stops_before_the_memory_does():
    script = """
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, 2 * [used + (400 << 20)])
retrotab.solve(Endless())
"""
    command = [sys.executable, "-c", ENDLESS + script]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 1 and "MemoryError: the game is too big" in done.stderr


def test_ctrl_c_stops_the_walk():
    script = "retrotab.solve(Endless(), progress=lambda *_: print(flush=True))"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    restore = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    with subprocess.Popen([sys.executable, "-c", ENDLESS + restore + script], **pipes) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in child.communicate()[1]
