"""OpenSpiel's games, against its own solver and published facts."""

import random

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import evaluate_bots, minimax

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
        ("kuhn_poker", "not deterministic, nor of perfect information"),
        ("backgammon", "not deterministic"),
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
