"""Tables that carry their rules, opened without `rules=`."""

import pickle

import pytest

import retrotab
from games import Graph, Stones, reached


class Strip:
    """Mark a cell that has no marked neighbour. Mirror images share a key."""

    name = "strip"

    def start(self):
        return ".....", 0

    def to_move(self, state):
        return state[1]

    def moves(self, state):
        cells, mover = state
        for at in range(5):
            if "x" not in cells[max(at - 1, 0) : at + 2]:
                yield "abcde"[at], 0, (f"{cells[:at]}x{cells[at + 1 :]}", 1 - mover)

    def result(self, state):
        return 1 if state[1] else -1

    def key(self, state):
        return min(state[0], state[0][::-1])

    def print(self, state):
        return state[0]

    def draw(self, state):
        return f"abcde\n{state[0]}"

    def diagram(self, state):
        return [(x, 0, 0 if cell == "x" else None, "") for x, cell in enumerate(state[0])]

    def touches(self, state, action):
        return ["abcde".index(action)]


def recorded(rules, *scoring):
    return retrotab.from_bytes(retrotab.solve(rules, *scoring, record=True).to_bytes())


def test_a_record_is_played_by_text(tmp_path):
    path = tmp_path / "strip.rtab"
    retrotab.solve(Strip(), path=path, record=True)
    opened = retrotab.open(path)
    for table in opened, retrotab.read(path), pickle.loads(pickle.dumps(opened)):
        table.verify(deep=True)
        assert (table.game, table.rules, table.start) == ("strip", None, ".....")
        # The middle cell leaves two single cells, one for each side.
        assert (table.value("start"), table.plies("start")) == (1, 3)
        assert [move.action for move in table.best_line("start")] == ["c", "a", "e"]
        assert table.opponent().choose("start").action == "c"
        assert [move.next for move in table.moves("e")] == [".x..x", "x...x", "..x.x"]
        assert table.draw("e c") == table.draw("..x.x") == "abcde\n..x.x"
        assert table.to_move("x....") == 1
    for text in "xx...", "a b", "":
        with pytest.raises(retrotab.PositionError):
            opened.value(text)
    with pytest.raises(TypeError, match="a text"):
        opened.value((".....", 0))
    assert retrotab.open(path, rules=Strip()).value((".....", 0)) == 1


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("scoring", ["outcome", "sum"])
def test_a_record_answers_as_its_rules_do(scoring, seed):
    rules = Graph(seed, cyclic=scoring == "outcome")
    direct, table = retrotab.solve(rules, scoring), recorded(rules, scoring)
    table.verify(deep=True)
    for state in reached(rules):
        expected = [
            (str(it.action), it.value, it.plies, str(it.next)) for it in direct.moves(state)
        ]
        found = [(it.action, it.value, it.plies, it.next) for it in table.moves(str(state))]
        assert found == expected


@pytest.mark.parametrize(
    ("method", "replacement", "words"),
    [
        ("print", lambda state: str(state[0]), "two different positions print as"),
        ("print", lambda state: "start" if state == (1, 0) else str(state), 'print as "start"'),
        ("moves", lambda state: [("go", 0, (0, 1))] * state[0], "a name of its own"),
        ("draw", lambda state: None, "expected a str from draw"),
        ("diagram", lambda state: [(0, 0, 2, "")], "an owner of 0, 1 or None"),
        ("draw", lambda state: "x" * 2**24, "256 MiB"),
    ],
)
def test_rules_that_cannot_be_recorded_leave_no_file(tmp_path, method, replacement, words):
    rules = Stones()
    setattr(rules, method, replacement)
    with pytest.raises(retrotab.RulesError, match=words):
        retrotab.solve(rules, path=tmp_path / "stones.rtab", record=True)
    assert not (tmp_path / "stones.rtab").exists()


def test_a_game_with_too_many_positions_is_refused_before_it_is_solved():
    rules = Stones(1)
    rules.key, rules.moves = (
        None,
        lambda state: [(it, 0, (4 * state[0] + it, 0)) for it in range(4)],
    )
    rules.start = lambda: (1, 0)
    with pytest.raises(retrotab.RulesError, match="at most 1000000 positions"):
        retrotab.solve(rules, record=True)


def test_texts_stay_text():
    rules = Stones(1)
    rules.print = lambda state: f"\x1b[2J{state}"
    assert recorded(rules).start == r"\u{1b}[2J(1, 0)"
