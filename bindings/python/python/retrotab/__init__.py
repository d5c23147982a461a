"""Solves games and puzzles into tables and probes them: two built-in games, or your own.

>>> import retrotab
>>> table = retrotab.build_staircase([[2, 7, 3], [9, 1, 2]], [[3, 7, 2], [2, 3, 1]])
>>> table.value(table.start)
2
>>> [(move.row, move.column, move.value) for move in table.moves("1,0")]
[(0, 1, 0), (1, 0, 3)]
>>> table.values([[0, 0], [2, 0], [3, 2]]).tolist()
[2, 7, -1]
"""

from . import openspiel as openspiel
from ._build import build_staircase, build_tictactoe, solve
from ._errors import PositionError, RulesError, TableError
from ._moves import Move, MoveValues, Tally
from ._native import VERSION as _VERSION
from ._open import from_bytes, open, read
from ._opponent import Opponent
from ._questions import Advice, Opening, Ply, Row, Stats
from ._rules import Puzzle, Rules, RulesMove, RulesTable
from ._table import Table

__version__ = _VERSION
__all__ = [
    "Advice",
    "Move",
    "MoveValues",
    "Opening",
    "Opponent",
    "Ply",
    "PositionError",
    "Puzzle",
    "Row",
    "Rules",
    "RulesError",
    "RulesMove",
    "RulesTable",
    "Stats",
    "Table",
    "TableError",
    "Tally",
    "build_staircase",
    "build_tictactoe",
    "from_bytes",
    "open",
    "read",
    "solve",
]

# Tracebacks and pickles then use the public names, which outlast the private modules.
for _name in __all__:
    globals()[_name].__module__ = __name__
