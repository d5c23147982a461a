"""Prints known-answers.tsv, by a memoised minimax that shares nothing with retrotab.

python3 tests/known_answers.py > tests/known-answers.tsv
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

HEADER = """\
# Answers that every binding must give. Made by known_answers.py; do not edit.
# Lines that start with # are comments. The others have eight fields, separated by tabs.
# A field, or a part of one, that does not apply is a lone "-". Cells count from 0.
#   table     a file in tables/
#   position  in full notation, as the library prints it unless it is illegal
#   to_move   O, X, first or second
#   value     from the side of O or the first player
#   plies     to the end of the game, under the classic rule
#   moves     every move in order, separated by spaces: row,column,value,plies,best (1 or 0)
#   line      the best line, separated by spaces: row,column
#   error     a phrase of the message that refuses an illegal position"""

Cell = tuple[int, int]
LINES = ["012", "345", "678", "036", "147", "258", "048", "246"]


@dataclass(frozen=True)
class Board:
    """Nine cells in reading order."""

    cells: str
    to_move: str
    classic: bool

    def __str__(self) -> str:
        rows = self.cells[:3], self.cells[3:6], self.cells[6:]
        return f"{'/'.join(rows)}:{self.to_move.lower()}"

    def lines(self, mark: str) -> int:
        return sum(all(self.cells[int(at)] == mark for at in line) for line in LINES)

    def final_value(self) -> int:
        lead = self.lines("O") - self.lines("X")
        return max(-1, min(1, lead)) if self.classic else lead

    def steps(self) -> Iterator[tuple[Cell, int, "Board"]]:
        if self.classic and (self.lines("O") or self.lines("X")):
            return
        other = "X" if self.to_move == "O" else "O"
        for at in (at for at, mark in enumerate(self.cells) if mark == "."):
            cells = self.cells[:at] + self.to_move + self.cells[at + 1 :]
            yield divmod(at, 3), 0, Board(cells, other, self.classic)


@dataclass(frozen=True)
class Profile:
    """Row lengths, and the contest input as its numbers: n, m, A, B."""

    lengths: tuple[int, ...]
    numbers: tuple[int, ...]
    classic = False

    def __str__(self) -> str:
        return ",".join(map(str, self.lengths))

    @property
    def to_move(self) -> str:
        return "second" if sum(self.lengths) % 2 else "first"

    def final_value(self) -> int:
        return 0

    def steps(self) -> Iterator[tuple[Cell, int, "Profile"]]:
        rows, columns = self.numbers[:2]
        for row, length in enumerate(self.lengths):
            if length < (self.lengths[row - 1] if row else columns):
                at = 2 + row * columns + length
                a, b = self.numbers[at], self.numbers[at + rows * columns]
                lengths = (*self.lengths[:row], length + 1, *self.lengths[row + 1 :])
                score = a if self.to_move == "first" else -b
                yield (row, length), score, Profile(lengths, self.numbers)


Position = Board | Profile


class Move(NamedTuple):
    regret: tuple[int, int]  # The mover wants this low.
    cell: Cell
    value: int
    plies: int
    after: Position


def moves(position: Position) -> list[Move]:
    """Best first, then by row and column."""
    sign = 1 if position.to_move in ("O", "first") else -1
    found = []
    for cell, score, after in position.steps():
        value, plies = solve(after)
        value, plies = value + score, plies + 1
        # The winner hurries and the loser delays.
        delay = sign * value * plies if position.classic else 0
        found.append(Move((-sign * value, delay), cell, value, plies, after))
    return sorted(found)


@cache
def solve(position: Position) -> tuple[int, int]:
    """The value, and the plies to the end."""
    for best in moves(position):
        return best.value, best.plies
    return position.final_value(), 0


def best_line(position: Position) -> Iterator[Cell]:
    while ranked := moves(position):
        yield ranked[0].cell
        position = ranked[0].after


def answer(position: Position) -> list[str]:
    def outcome(value: int, plies: int) -> list[str]:
        return [str(value), str(plies) if position.classic else "-"]

    ranked = moves(position)
    listed = []
    for move in ranked:
        best = "1" if move.regret == ranked[0].regret else "0"
        parts = [*map(str, move.cell), *outcome(move.value, move.plies), best]
        listed.append(",".join(parts))
    line = [f"{row},{column}" for row, column in best_line(position)]
    lists = [" ".join(words) or "-" for words in (listed, line)]
    return [str(position), position.to_move, *outcome(*solve(position)), *lists, "-"]


def read(table: str, text: str) -> Position:
    if table.startswith("tictactoe"):
        cells, side = text.replace("/", "").split(":")
        return Board(cells, side.upper(), classic=table.endswith("classic"))
    source = Path(__file__).parent.parent / "tables" / f"{table}.txt"
    numbers = tuple(map(int, source.read_text().split()))
    return Profile(tuple(map(int, text.split(","))), numbers)


BOARDS = """
    .../.../...:x .../.../...:o X../.../...:o .X./.../...:o .../.X./...:o XO./.../...:x
    X../.O./..X:o .OO/X.O/OXO:x .OO/X../OXO:o XX./OO./...:x XX./OO./...:o X.X/.O./O.X:o
    OO./O../...:x XOX/XOO/OX.:x XOX/XOO/OXX:o XXX/XXX/XXX:o OOO/OOO/OOO:x XXX/OO./...:o
    O.X/XO./X.O:x .O./X.X/.O.:x X../.../O.O:x ..O/XX./.X.:o
"""
LEGAL = {
    "tictactoe": BOARDS + "XXX/OOO/...:x XXX/.../OOO:o",
    "tictactoe-classic": BOARDS,
    "staircase-sample": "0,0 1,0 2,0 3,0 1,1 2,1 3,1 2,2 3,2 3,3",
    "staircase-10x10": """
        0,0,0,0,0,0,0,0,0,0 1,0,0,0,0,0,0,0,0,0 3,1,0,0,0,0,0,0,0,0
        10,0,0,0,0,0,0,0,0,0 1,1,1,1,1,1,1,1,1,1 9,8,7,6,5,4,3,2,1,0
        10,9,8,7,6,5,4,3,2,1 5,5,5,5,5,0,0,0,0,0 7,7,4,4,4,2,1,1,0,0
        10,10,10,10,10,3,3,2,0,0 8,6,6,5,5,5,3,3,3,3 10,10,9,9,9,9,8,8,8,2
        9,9,9,9,9,9,9,9,9,9 10,10,10,10,10,10,10,10,10,9 10,10,10,10,10,10,10,10,10,10
    """,
}
ILLEGAL = [
    ("tictactoe", ".OO/X.O/OXO", "side to move is missing"),
    ("tictactoe", ".OO/X.O/OXO:z", "expected o or x"),
    ("tictactoe", ".OO/X?O/OXO:x", "found '?'"),
    ("tictactoe", ".OO/X./OXO:x", "row 2 has 2 cells"),
    ("tictactoe", "..../..../....:x", "expected a 3x3 board"),
    ("tictactoe-classic", "XXX/OOO/...:x", "both sides have a line"),
    ("tictactoe-classic", "XX./.../...", "cannot say who moves"),
    ("staircase-sample", "1,2", "row 2 is longer than row 1"),
    ("staircase-sample", "4,0", "has 3 columns"),
    ("staircase-sample", "1,1,1", "more rows than the grid"),
    ("staircase-10x10", "3,-1", "length of row 2"),
    ("staircase-10x10", "5,4,4,5", "row 4 is longer than row 3"),
]

if __name__ == "__main__":
    print(HEADER)
    for table, texts in LEGAL.items():
        for text in texts.split():
            print(f"{table}.rtab", *answer(read(table, text)), sep="\t")
    for table, text, phrase in ILLEGAL:
        print(f"{table}.rtab", text, *"-----", phrase, sep="\t")
