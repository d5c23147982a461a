"""Records the small games beside this file, which cover what the shipped tables do not.

Run it with the Python package installed: python bindings/js/tests/tables/make.py
"""

from pathlib import Path

import retrotab


class Heap:
    """Take 1 to 65 of 200 stones, and win by taking the last. A multiple of 66 is lost."""

    name = "heap"

    def start(self):
        return 200, 0

    def to_move(self, state):
        return state[1]

    def moves(self, state):
        stones, mover = state
        return [
            (f"take {n}", 0, (stones - n, 1 - mover))
            for n in range(1, min(65, stones) + 1)
        ]

    def result(self, state):
        return 1 if state[1] else -1

    def print(self, state):
        return f"{state[0]}:{state[1]}"

    def draw(self, state):
        return "\n".join("o" * min(40, left) for left in range(state[0], 0, -40))


class Dial:
    """Turn a dial of 12 marks back to 0. Its texts would be markup, or break a link, if they could."""

    name = "<i>dial</i>"

    def start(self):
        return 0

    def is_goal(self, state):
        return state == 0

    def moves(self, state):
        return [("<b>&+1,%", 0, (state + 1) % 12), ("#=-1", 0, (state - 1) % 12)]

    def print(self, state):
        return f"<u>{state}</u>"

    def draw(self, state):
        return f'<img src="x" onerror="alert({state})">'


class Gamble:
    """Each side in turn keeps 1 point, or throws for 4 with a chance of a third."""

    name = "gamble"

    def start(self):
        return 0, "choose"

    def to_move(self, state):
        return state[0] % 2

    def chances(self, state):
        turn, stage = state
        return (
            [("hit", 1, (turn, "hit")), ("miss", 2, (turn, "miss"))]
            if stage == "throw"
            else []
        )

    def moves(self, state):
        turn, stage = state
        sign, after = 1 - 2 * (turn % 2), (turn + 1, "choose")
        if turn == 3 or stage == "throw":
            return []
        if stage == "choose":
            return [("keep", sign, after), ("risk", 0, (turn, "throw"))]
        return [("collect", 4 * sign if stage == "hit" else 0, after)]

    def result(self, state):
        return 0

    def print(self, state):
        return f"{state[0]}:{state[1]}"


for rules in (Heap(), Dial(), Gamble()):
    path = Path(__file__).with_name(f"{type(rules).__name__.lower()}.rtab")
    retrotab.solve(rules, path=path, record=True)
