"""The chess endgame of king and rook against king, solved from every placing of the pieces."""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

import retrotab

WHITE, BLACK = 0, 1
SQUARES = range(64)
NAMES = [file + rank for rank in "12345678" for file in "abcdefgh"]
NEAR = [
    [to for to in SQUARES if max(abs(to // 8 - at // 8), abs(to % 8 - at % 8)) == 1]
    for at in SQUARES
]
# Where each square goes under each of the board's reflections and rotations.
IMAGES = [
    [(8 * (at % 8) + at // 8 if is_turned else at) ^ flip for at in SQUARES]
    for is_turned in (False, True)
    for flip in (0, 7, 56, 63)
]


class State(NamedTuple):
    king: int
    rook: int
    black_king: int
    mover: int


def rook_moves(rook: int, king: int) -> Iterator[int]:
    """The squares that the rook attacks. It looks through the black king, who must step aside."""
    for step in (-8, -1, 1, 8):
        at = rook
        while at + step in NEAR[at] and at + step != king:
            at += step
            yield at


class KingAndRook:
    name = "king and rook"

    def start(self) -> State:
        return State(NAMES.index("e1"), NAMES.index("a1"), NAMES.index("e8"), WHITE)

    def starts(self) -> Iterator[State]:
        for king, rook, black_king in permutations(SQUARES, 3):
            # A reflection or a rotation brings the king into the triangle a1, d1, d4.
            if king // 8 <= king % 8 < 4 and black_king not in NEAR[king]:
                yield State(king, rook, black_king, BLACK)
                if black_king not in rook_moves(rook, king):
                    yield State(king, rook, black_king, WHITE)

    def to_move(self, state: State) -> int:
        return state.mover

    def moves(self, state: State) -> Iterator[tuple[str, int, State]]:
        king, rook, black_king, mover = state
        if rook == black_king:
            return
        if mover == WHITE:
            for to in NEAR[king]:
                if to != rook and to not in NEAR[black_king]:
                    yield "K" + NAMES[to], 0, State(to, rook, black_king, BLACK)
            for to in rook_moves(rook, king):
                yield "R" + NAMES[to], 0, State(king, to, black_king, BLACK)
        else:
            attacked = {*NEAR[king], *rook_moves(rook, king)}
            for to in NEAR[black_king]:
                if to not in attacked:
                    yield "K" + NAMES[to], 0, State(king, rook, to, WHITE)

    def result(self, state: State) -> int:
        """Mate wins. Stalemate and the loss of the rook draw."""
        return 1 if state.black_king in rook_moves(state.rook, state.king) else 0

    def key(self, state: State) -> tuple[int, ...]:
        king, rook, black_king, mover = state
        return min((image[king], image[rook], image[black_king], mover) for image in IMAGES)


if __name__ == "__main__":
    table = retrotab.solve(KingAndRook())
    line = table.best_line(table.start)
    print(f"{table.positions} positions; Ke1 and Ra1 mate Ke8 in {len(line)} plies:")
    print(*(move.action for move in line))
