"""OpenSpiel's games, solved. The extra `retrotab[openspiel]` installs them.

>>> import pyspiel, retrotab
>>> game = pyspiel.load_game("hex(board_size=3)")
>>> retrotab.openspiel.solve(game).value(game.new_initial_state())
1
"""

import functools
import hashlib
import math
import re
from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from typing import Any, TypeAlias

from . import _build
from ._errors import PositionError
from ._rules import RulesTable
from ._table import StrPath

Game: TypeAlias = Any
State: TypeAlias = Any
Key: TypeAlias = Callable[[State], Hashable]

# In these, a state's text and its mover decide all that follows. Elsewhere the text leaves out
# such things as the moves since a capture, which limit a game of checkers, or the earlier
# positions that a rule of repetition needs (chess, go, oware).
TOLD_BY_TEXT = frozenset(
    {
        "breakthrough",
        "catch",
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


def _cliff_walking_key(state: State) -> str:
    """The text leaves out the moves made, which the returns and the horizon depend on."""
    return f"{state.move_number()} {state}"


def _pig_key(state: State) -> str:
    """The text leaves out the players' moves, which the horizon limits."""
    # A player rolls (0), and then comes the die's own action, or stops (1).
    moves = len(re.findall(rb"\x00.?|\x01", bytes(state.history()), re.DOTALL))
    return f"{moves} {state}"


def _history_key(state: State) -> str:
    return str(state.history())


_KEYS: dict[str, Key] = {
    **dict.fromkeys(TOLD_BY_TEXT, _text_key),
    "cliff_walking": _cliff_walking_key,
    "pig": _pig_key,
}


class Rules:
    """An OpenSpiel game as `retrotab.Rules`, for `retrotab.open(path, rules=Rules(game))`.

    Args:
        key: What states that are the same game share. By default it is the text and the mover
            for a game in `TOLD_BY_TEXT`, and the text and the count of moves for `pig` and
            `cliff_walking`. For any other it is the history, which is always right but merges
            nothing. A file opens only with the key that it was solved with.

    Raises:
        ValueError: The game lacks a property that solving needs. The message names it.
    """

    def __init__(self, game: Game, key: Key | None = None) -> None:
        _check(game)
        kind = game.get_type()
        self.game = game
        self.name: str = kind.short_name[:32]
        self.key = key or _KEYS.get(kind.short_name, _history_key)
        self.chances = None if kind.chance_mode.name == "DETERMINISTIC" else _chances
        self.parameters = [_identify(game)]
        self._former_parameters = [_hash(kind.short_name, sorted(game.get_parameters().items()))]
        self._has_own_key = key is not None
        self._admitted_game = game

    def start(self) -> State:
        return self.game.new_initial_state()

    def to_move(self, state: State) -> int:
        return 1 if state.current_player() == 1 else 0

    def moves(self, state: State) -> Iterator[tuple[int, int, State]]:
        for action in state.legal_actions():
            yield action, 0, state.child(action)

    def result(self, state: State) -> int:
        result: float = state.player_return(0)
        if not result.is_integer():
            raise ValueError(f"{self.game} lacks whole-number returns: {result} at\n{state}")
        return int(result)

    def print(self, state: State) -> str:
        return _text_key(state) if self._has_own_key else str(self.key(state))

    def draw(self, state: State) -> str:
        return str(state)

    def _admit_state(self, state: State) -> None:
        """Refuses a probe of a state that would be taken for another with its key."""
        game = state.get_game()
        if game is not self._admitted_game:
            if [_identify(game)] != self.parameters:
                raise PositionError(f"the table is of {self.game}, and the state of another {game}")
            self._admitted_game = game
        if self.key is _text_key:
            return
        played = self.start()
        for action in state.history():
            if action not in played.legal_actions():
                return
            played.apply_action(action)
        if _text_key(played) != _text_key(state) and self.key(played) == self.key(state):
            raise PositionError(
                "the state was set up and not played to, so its history gives it the key of "
                "another; play its moves, or solve with a key= that tells the two apart"
            )


def _hash(*settings: object) -> int:
    return int.from_bytes(hashlib.sha256(repr(settings).encode()).digest()[:6], "little")


def _identify(game: Game) -> int:
    """A number that tells a game from its variants."""
    kind = game.get_type()
    if "efg_game" in str(game):
        # Such a game is its tree, which no parameter describes.
        nodes, waiting = [], [game.new_initial_state()]
        while waiting:
            state = waiting.pop()
            nodes.append((str(state), state.returns()))
            waiting += map(state.child, state.legal_actions())
        return _hash(kind.short_name, nodes)
    # Some games report a default only once play has used it.
    parameters = {**kind.parameter_specification, **game.get_parameters()}
    return _hash(kind.short_name, sorted(parameters.items()))


def _chances(state: State) -> Iterator[tuple[int, int, State]]:
    if state.is_chance_node():
        actions, probabilities = zip(*state.chance_outcomes(), strict=True)
        for action, weight in zip(actions, _weights(probabilities), strict=True):
            if weight:
                yield action, weight, state.child(action)


@functools.lru_cache(maxsize=1024)
def _weights(probabilities: tuple[float, ...]) -> list[int]:
    """Whole numbers in the ratio of some probabilities, which are fractions rounded to floats."""
    fractions = [Fraction(each).limit_denominator(2**24) for each in probabilities]
    scale = math.lcm(*(each.denominator for each in fractions))
    weights = [int(each * scale) for each in fractions]
    errors = (abs(a - b) for a, b in zip(fractions, probabilities, strict=True))
    if scale >= 2**32 or max(errors) > 1e-15:
        raise ValueError(f"the game lacks chances that are simple fractions: {probabilities}")
    return weights


def _check(game: Game) -> None:
    kind, is_alone = game.get_type(), game.num_players() == 1
    properties = {
        "two-player or one-player": game.num_players() <= 2,
        "sequential": kind.dynamics.name == "SEQUENTIAL",
        "zero-sum": is_alone or kind.utility.name == "ZERO_SUM",
        "explicit about its chances": kind.chance_mode.name != "SAMPLED_STOCHASTIC",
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
    record: bool = False,
    tolerance: float | None = None,
    progress: _build.Progress | None = None,
    force: bool = False,
) -> RulesTable[State, int]:
    """Solve a sequential game of perfect information, for one player or zero-sum for two.

    The table takes OpenSpiel's states, and a value is `returns()[0]` under best play, or its mean
    in a game with chance. Where two players' returns go from -1 to 1 with no chance, wins have
    plies. `key` is as for `Rules`, and the rest as for `retrotab.solve`.
    """
    rules = Rules(game, key)
    is_won_or_lost = game.num_players() == 2 and -1 <= game.min_utility() <= game.max_utility() <= 1
    scoring = "expected" if rules.chances else "outcome" if is_won_or_lost else "sum"
    return _build.solve(
        rules,
        scoring,
        path,
        limit,
        record=record,
        tolerance=tolerance,
        progress=progress,
        force=force,
    )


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
