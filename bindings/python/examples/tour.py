"""Builds two small tables and probes them, one position at a time and in batches."""

import tempfile
from pathlib import Path

import numpy as np

import retrotab


def staircase(folder: Path) -> None:
    first, second = np.array([[2, 7, 3], [9, 1, 2]]), np.array([[3, 7, 2], [2, 3, 1]])
    retrotab.build_staircase(first, second, path=folder / "grid.rtab")

    table = retrotab.open(folder / "grid.rtab")
    print("The first player leads by", table.value(table.start))
    for move in table.best_line(table.start):
        print(f"  cell ({move.row}, {move.column}) scores {move.score:+}, leaving {move.next}")
    print("Three values at once:", table.values(np.array([[0, 0], [2, 0], [3, 2]])))


def tictactoe() -> None:
    table = retrotab.build_tictactoe(rule="classic")
    board = "XO./.../..."
    print(f"From {board}, {table.winner(board)} wins in {table.plies(board)} plies")

    # As training targets: the best replies to each of X's nine openings.
    openings = -np.eye(9, dtype=np.int8).reshape(9, 3, 3)
    replies = table.move_values(openings, to_move="O")
    print("Replies that hold the draw:", replies.best.sum(axis=(1, 2)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        staircase(Path(folder))
    tictactoe()
