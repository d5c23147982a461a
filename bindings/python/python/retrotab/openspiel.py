"""OpenSpiel's games, solved. The extra `retrotab[openspiel]` installs them.

>>> import pyspiel, retrotab
>>> game = pyspiel.load_game("hex(board_size=3)")
>>> retrotab.openspiel.solve(game).value(game.new_initial_state())
1
"""

import hashlib
from collections.abc import Callable
from typing import Any, TypeAlias

from . import _build
from ._rules import RulesTable
from ._table import StrPath

Game: TypeAlias = Any
State: TypeAlias = Any
Key: TypeAlias = Callable[[State], int | str | bytes]

# In these, a state's text and its mover decide all that follows. Elsewhere the text leaves out
# such things as the moves since a capture, which limit a game of checkers, or the earlier
# positions that a rule of repetition needs (chess, go, oware).
TOLD_BY_TEXT = frozenset(
    {
        "breakthrough",
        "clobber",
        "connect_four",
        "dots_and_boxes",
        "gomoku",
        "havannah",
        "hex",
        "mancala",
        "mnk",
        "nim",
        "othello",
        "pentago",
        "tic_tac_toe",
        "y",
    }
)


def _text_key(state: State) -> str:
    return f"{state.current_player()} {state}"


def _history_key(state: State) -> str:
    return str(state.history())


class Rules:
    """An OpenSpiel game as `retrotab.Rules`, for `retrotab.open(path, rules=Rules(game))`.

    Args:
        key: What states that are the same game share. By default it is the text and the mover
            for a game in `TOLD_BY_TEXT`. For any other it is the history, which is always right
            but merges nothing.

    Raises:
        ValueError: The game lacks a property that solving needs. The message names it.
    """

    def __init__(self, game: Game, key: Key | None = None) -> None:
        _check(game)
        short_name = game.get_type().short_name
        self.game = game
        self.name: str = short_name[:32]
        self.key = key or (_text_key if short_name in TOLD_BY_TEXT else _history_key)
        settings = repr((short_name, sorted(game.get_parameters().items()))).encode()
        self.parameters = [int.from_bytes(hashlib.sha256(settings).digest()[:6], "little")]

    def start(self) -> State:
        return self.game.new_initial_state()

    def to_move(self, state: State) -> int:
        return 1 if state.current_player() == 1 else 0

    def moves(self, state: State) -> list[tuple[int, int, State]]:
        return [(action, 0, state.child(action)) for action in state.legal_actions()]

    def result(self, state: State) -> int:
        result: float = state.player_return(0)
        if not result.is_integer():
            raise ValueError(f"{self.game} lacks whole-number returns: {result} at\n{state}")
        return int(result)


def _check(game: Game) -> None:
    kind = game.get_type()
    properties = {
        "two-player": game.num_players() == 2,
        "sequential": kind.dynamics.name == "SEQUENTIAL",
        "zero-sum": kind.utility.name == "ZERO_SUM",
        "deterministic": kind.chance_mode.name == "DETERMINISTIC",
        "of perfect information": kind.information.name == "PERFECT_INFORMATION",
    }
    if lacking := [name for name, holds in properties.items() if not holds]:
        raise ValueError(f"{game} cannot be solved: it is not {', nor '.join(lacking)}")


def solve(
    game: Game,
    *,
    key: Key | None = None,
    path: StrPath | None = None,
    limit: int | None = None,
    progress: _build.Progress | None = None,
) -> RulesTable[State, int]:
    """Solve a two-player, zero-sum, deterministic game of perfect information.

    The table takes OpenSpiel's states, and a value is `returns()[0]` under best play. Where
    returns go from -1 to 1, wins have plies. `key` is as for `Rules`, and the rest as for
    `retrotab.solve`.
    """
    rules = Rules(game, key)
    is_won_or_lost = game.min_utility() >= -1 and game.max_utility() <= 1
    scoring = "outcome" if is_won_or_lost else "sum"
    return _build.solve(rules, scoring, path, limit, progress=progress)


def bot(table: RulesTable[State, int], level: str = "perfect", seed: int = 0) -> Any:
    """The table's `opponent` as a `pyspiel.Bot`, which plays either side."""
    import pyspiel

    opponent = table.opponent(level, seed)

    class TableBot(pyspiel.Bot):  # type: ignore[misc]
        def restart_at(self, state: State) -> None:
            """It keeps nothing of a game."""

        def step(self, state: State) -> int:
            move = opponent.choose(state)
            return int(pyspiel.INVALID_ACTION) if move is None else move.action

    return TableBot()
