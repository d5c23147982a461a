"""The known answers that test every binding, and the tables that they are about."""

from pathlib import Path
from typing import NamedTuple

import retrotab

ROOT = Path(__file__).resolve().parents[3]
TABLES = ROOT / "tables"
RELEASED = Path(__file__).parent / "released"
SAMPLE = [[2, 7, 3], [9, 1, 2]], [[3, 7, 2], [2, 3, 1]]


def table(name):
    return retrotab.open(TABLES / name)


def number(text):
    return None if text == "-" else int(text)


def tuples(text):
    return [] if text == "-" else [tuple(map(number, word.split(","))) for word in text.split()]


class Answer(NamedTuple):
    table: str
    position: str
    to_move: str
    value: int
    plies: int
    moves: list
    line: list
    error: str

    def __str__(self):
        return f"{self.table} {self.position}"

    @property
    def is_board(self):
        return self.table.startswith("tictactoe")

    @property
    def array(self):
        if not self.is_board:
            return [int(length) for length in self.position.split(",")]
        rows = self.position.split(":")[0].split("/")
        return [["X.O".index(cell) - 1 for cell in row] for row in rows]


def read(text):
    name, position, to_move, value, plies, moves, line, error = text.split("\t")
    numbers = number(value), number(plies), tuples(moves), tuples(line)
    return Answer(name, position, to_move, *numbers, error)


LINES = (ROOT / "tests" / "known-answers.tsv").read_text().splitlines()
ANSWERS = [read(line) for line in LINES if not line.startswith("#")]
LEGAL = [answer for answer in ANSWERS if answer.error == "-"]
ILLEGAL = [answer for answer in ANSWERS if answer.error != "-"]
NAMES = sorted({answer.table for answer in LEGAL})


def legal(name):
    return [answer for answer in LEGAL if answer.table == name]


def batch(answers):
    """The arguments of a batch probe."""
    sides = [1 if answer.to_move == "O" else -1 for answer in answers]
    return [answer.array for answer in answers], sides if answers[0].is_board else None
