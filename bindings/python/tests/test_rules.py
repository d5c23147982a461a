"""Games whose rules are written in Python, against plain iteration and published facts."""

import functools
import pickle
import random
import signal
import subprocess
import sys

import pytest

import retrotab


class Stones:
    """Take one to three. Whoever takes the last wins, so multiples of four lose."""

    name = "stones"

    def __init__(self, count=21):
        self.count, self.asked = count, []

    def start(self):
        return self.count, 0

    def to_move(self, state):
        return state[1]

    def moves(self, state):
        self.asked.append(self.key(state))
        left, mover = state
        return [(take, 0, (left - take, 1 - mover)) for take in (1, 2, 3) if take <= left]

    def result(self, state):
        return 1 if state[1] else -1

    def key(self, state):
        return state[0]


class Graph:
    """Random moves, which may keep the turn. A node is played by either side, under one key."""

    name = "graph"

    def __init__(self, seed, cyclic):
        rng, size = random.Random(seed), 60
        self.edges = [
            [
                (rng.randrange(0 if cyclic else node + 1, size), rng.randint(-9, 9), rng.random())
                for _ in range(rng.randrange(4) if 0 < node < size - 1 else 3 * (node == 0))
            ]
            for node in range(size)
        ]
        self.results = [rng.randint(-2, 2) for _ in range(size)]

    def start(self):
        return 0, 0

    def to_move(self, state):
        return state[1]

    def moves(self, state):
        node, mover = state
        for action, (to, score, chance) in enumerate(self.edges[node]):
            yield action, -score if mover else score, (to, mover if chance < 0.2 else 1 - mover)

    def result(self, state):
        return -self.results[state[0]] if state[1] else self.results[state[0]]

    def key(self, state):
        return f"node {state[0]}"


def reached(rules):
    states = [rules.start()]
    for state in states:
        states += {after for _, _, after in rules.moves(state)} - set(states)
    return states


def test_stones_are_solved_with_one_call_of_moves_for_each_key():
    rules = Stones()
    table = retrotab.solve(rules)
    assert sorted(rules.asked) == list(range(22)) and table.positions == 22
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
    table = retrotab.solve(rules)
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

    with pytest.raises(ValueError, match=r"\(7, 0\).*3 moves.*\(9, 0\), then \(8, 0\)"):
        retrotab.solve(Ring(), scoring="sum")


@pytest.mark.parametrize(
    "key", [str, lambda n: bytes(n), lambda n: -n, lambda n: n << 100, lambda n: n << 20000]
)
def test_every_kind_of_key(key):
    rules = Stones()
    rules.key = lambda state: key(state[0])
    table = retrotab.solve(rules)
    assert (table.positions, table.value((20, 0))) == (22, -1)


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
    with pytest.raises(retrotab.TableError, match="wrong value"):
        retrotab.open(path, rules=rules).verify(deep=True)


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
    ("method", "found", "error", "words"),
    [
        ("to_move", -1, ValueError, "0 or 1"),
        ("moves", [(1, (0, 0))], TypeError, "action, score, next state"),
        ("moves", [(1, 0.5, (0, 0))], ValueError, "whole number"),
        ("result", 2**60, ValueError, "whole number"),
        ("key", (1, 2), TypeError, "int, str or bytes"),
    ],
)
def test_a_wrong_answer_is_refused_with_its_state(method, found, error, words):
    rules = Stones()
    setattr(rules, method, lambda _: found)
    with pytest.raises(error, match=rf"{words}.*at state \("):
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
