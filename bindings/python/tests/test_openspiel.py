"""OpenSpiel's games, against its own solver and published facts."""

import json
import random

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import evaluate_bots, minimax

import known
import retrotab
from retrotab import openspiel


def played(game, seed):
    rng, states = random.Random(seed), [game.new_initial_state()]
    while not states[-1].is_terminal():
        states.append(states[-1].child(rng.choice(states[-1].legal_actions())))
    return states


@pytest.mark.parametrize(
    ("name", "value", "positions"),
    [
        ("hex(board_size=3)", 1, None),
        ("mnk(m=3,n=3,k=3)", 0, 5478),
        ("connect_four(rows=4,columns=4)", 0, 161_029),
        ("dots_and_boxes(num_rows=1,num_cols=3,utility_margin=true)", None, None),
    ],
)
def test_values_are_the_returns_under_best_play(name, value, positions):
    game = pyspiel.load_game(name)
    table = openspiel.solve(game)
    assert positions in (None, table.positions)
    assert value in (None, table.value(game.new_initial_state()))
    for seed in range(10):
        for state in played(game, seed)[-8:]:
            searched, _ = minimax.alpha_beta_search(game, state, maximizing_player_id=0)
            assert table.value(state) == searched
            end = [state, *(move.next for move in table.best_line(state))][-1]
            assert end.is_terminal() and end.returns()[0] == searched


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("kuhn_poker", "not of perfect information"),
        ("stones_and_gems", "not explicit about its chances"),
        ("phantom_ttt", "not of perfect information"),
        ("matrix_rps", "not sequential"),
        ("chinese_checkers(players=3)", "not two-player"),
        ("matrix_pd", "zero-sum"),
    ],
)
def test_other_games_are_refused_by_their_property(name, words):
    with pytest.raises(ValueError, match=words):
        openspiel.solve(pyspiel.load_game(name))


SMALL = {
    "breakthrough": "rows=4,columns=2",
    "catch": "rows=4",
    "clobber": "rows=3,columns=3",
    "connect_four": "rows=4,columns=4",
    "dots_and_boxes": "num_rows=1,num_cols=2",
    "gomoku": "size=3,connect=3",
    "havannah": "board_size=2,swap=true",
    "hex": "board_size=3,swap=true",
    "mnk": "m=3,n=3,k=3",
    "y": "board_size=4",
}


@pytest.mark.parametrize("name", sorted(openspiel.TOLD_BY_TEXT))
def test_states_with_one_key_have_the_same_future(name):
    rules = openspiel.Rules(pyspiel.load_game(f"{name}({SMALL.get(name, '')})"))
    futures, states = {}, [it for seed in range(30) for it in played(rules.game, seed)[:9]]
    for state in states:
        future = state.returns(), [(move[0], rules.key(move[2])) for move in rules.moves(state)]
        assert futures.setdefault(rules.key(state), future) == future
    assert 9 < len(futures) < len(states)


def test_any_other_game_goes_by_its_history_unless_it_is_given_a_key():
    game = pyspiel.load_game("misere(game=hex(board_size=2))")
    by_history, by_text = openspiel.solve(game), openspiel.solve(game, key=str)
    assert by_text.positions < by_history.positions
    start = game.new_initial_state()
    assert by_text.value(start) == by_history.value(start) == minimax.alpha_beta_search(game)[0]


def test_a_file_opens_with_the_same_game_alone(tmp_path):
    game, path = pyspiel.load_game("hex(board_size=2)"), tmp_path / "hex.rtab"
    openspiel.solve(game, path=path)
    assert retrotab.open(path, rules=openspiel.Rules(game)).plies(game.new_initial_state()) == 3
    with pytest.raises(retrotab.TableError):
        retrotab.open(path, rules=openspiel.Rules(pyspiel.load_game("hex(board_size=3)")))


def test_the_bot_never_loses_a_won_game():
    game = pyspiel.load_game("hex(board_size=3)")
    table = openspiel.solve(game)
    for seed in range(10):
        bots = [openspiel.bot(table, seed=seed), pyspiel.make_uniform_random_bot(1, seed)]
        assert pyspiel.evaluate_bots(game.new_initial_state(), bots, seed) == [1, -1]
        rng = np.random.default_rng(seed)
        assert evaluate_bots.evaluate_bots(game.new_initial_state(), bots, rng) == [1, -1]


def test_finished_states_with_one_key_and_different_results_are_refused():
    game = pyspiel.load_game("nim(pile_sizes=1;2;3,is_misere=false)")
    with pytest.raises(retrotab.RulesError, match="share a key"):
        openspiel.solve(game, key=lambda state: str(state).split(":")[1])
    # The piles' exclusive or is 0, so the starter loses.
    assert openspiel.solve(game).value(game.new_initial_state()) == -1


@pytest.mark.parametrize(
    ("name", "variant"),
    [
        ("hex(board_size=2)", "hex(board_size=2,swap=true)"),
        ("nim(pile_sizes=1;1,is_misere=false)", "nim(pile_sizes=1;1,is_misere=true)"),
        ("hex(board_size=2)", "misere(game=hex(board_size=2))"),
        ("misere(game=hex(board_size=2))", "tic_tac_toe"),
    ],
)
def test_a_state_of_another_game_is_refused(name, variant):
    table = openspiel.solve(pyspiel.load_game(name))
    assert table.moves(pyspiel.load_game(name).new_initial_state())
    for probe in table.value, table.moves, table.best_line, table.opponent().choose:
        with pytest.raises(retrotab.PositionError, match="another"):
            probe(pyspiel.load_game(variant).new_initial_state())


def efg_game(left):
    return pyspiel.load_efg_game(f"""EFG 2 R "Choice" {{ "First" "Second" }} ""
p "" 1 1 "" {{ "left" "right" }} 0
t "" 1 "" {{ {left}, {-left} }}
t "" 2 "" {{ -1, 1 }}
""")


def test_each_efg_game_is_its_own():
    table = openspiel.solve(efg_game(1))
    assert table.value(efg_game(1).new_initial_state()) == 1
    with pytest.raises(retrotab.PositionError):
        table.value(efg_game(0).new_initial_state())
    with pytest.raises(retrotab.TableError):
        retrotab.from_bytes(table.to_bytes(), rules=openspiel.Rules(efg_game(0)))


def test_a_state_that_was_set_up_is_not_taken_for_the_start():
    game = pyspiel.load_game("tic_tac_toe")
    # X has a corner and O an edge, which loses.
    setup = {"board": [*"xo......."], "current_player": "x"}
    state = game.new_initial_state(json.dumps(setup))
    assert openspiel.solve(game).value(state) == 1

    def cells_played(state):
        return frozenset(state.history()[::2]), frozenset(state.history()[1::2])

    by_history = openspiel.solve(game, key=cells_played)
    with pytest.raises(retrotab.PositionError, match="set up"):
        by_history.value(state)


def test_a_file_opens_only_with_its_key():
    game = pyspiel.load_game("misere(game=hex(board_size=2))")
    data = openspiel.solve(game, key=str).to_bytes()
    assert retrotab.from_bytes(data, rules=openspiel.Rules(game, str)).positions > 1
    with pytest.raises(retrotab.TableError, match="keys"):
        retrotab.from_bytes(data, rules=openspiel.Rules(game))


def test_a_game_that_fills_in_its_defaults_late_opens_its_own_file():
    game = pyspiel.load_game("mnk(m=2,n=2)")
    data = openspiel.solve(game).to_bytes()
    for same in game, pyspiel.load_game("mnk(m=2,n=2)"), pyspiel.load_game("mnk(m=2,n=2,k=5)"):
        table = retrotab.from_bytes(data, rules=openspiel.Rules(same))
        assert table.value(game.new_initial_state()) == 0


@pytest.mark.parametrize(("name", "value"), [("mnk(m=2,n=2)", 0), ("hex(board_size=2)", 1)])
def test_a_released_table_opens(name, value):
    rules = openspiel.Rules(pyspiel.load_game(name))
    table = retrotab.open(known.RELEASED / f"{rules.name}.rtab", rules=rules)
    assert table.value(rules.start()) == value


def searched(state):
    """Expectiminimax over the whole tree, which merges no states."""
    if state.is_terminal():
        return state.returns()[0]
    if state.is_chance_node():
        return sum(odds * searched(state.child(action)) for action, odds in state.chance_outcomes())
    values = [searched(state.child(action)) for action in state.legal_actions()]
    return max(values) if state.current_player() == 0 else min(values)


@pytest.mark.parametrize(
    ("name", "scoring"),
    [
        ("cliff_walking(height=3,width=3,horizon=6)", "sum"),
        ("cliff_walking(height=3,width=4,horizon=3)", "sum"),
        ("catch(rows=3,columns=7)", "expected"),
        ("pig(winscore=5,horizon=6,diceoutcomes=3)", "expected"),
        ("pig(winscore=2,horizon=9,piglet=true)", "expected"),
    ],
)
def test_games_with_chance_or_one_player(name, scoring):
    game = pyspiel.load_game(name)
    table = openspiel.solve(game)
    table.verify(deep=True)
    assert table.scoring == scoring
    for seed in range(5):
        for state in played(game, seed):
            assert abs(table.value(state) - searched(state)) <= table.error + 1e-12
