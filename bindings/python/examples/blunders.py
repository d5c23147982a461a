"""Measures how often an agent throws away a result on 4x4, ply by ply, and saves the labels."""

import sys

import numpy as np
from numpy.typing import NDArray

import retrotab


def agent(boards: NDArray[np.int8]) -> NDArray[np.intp]:
    """The cell that it takes on each board: the empty one nearest to the middle."""
    distance = np.add.outer(*2 * [np.abs(np.arange(4) - 1.5)])
    cells: NDArray[np.intp] = np.where(boards == 0, distance, np.inf).reshape(-1, 16).argmin(axis=1)
    return cells


def main(path: str) -> None:
    table = retrotab.build_tictactoe(4, 4, line=3, rule="classic", encoding="tiny")
    boards, to_move = table.sample(200_000, seed=0)
    assert to_move is not None
    moves = table.move_values(boards, to_move)

    # Not `moves.best`, which would count a slower win as a blunder.
    kept = moves.keeps.reshape(-1, 16)[np.arange(len(boards)), agent(boards)]
    is_open = moves.legal.any(axis=(1, 2))
    plies = np.count_nonzero(boards, axis=(1, 2))
    for ply in np.unique(plies[is_open]):
        chosen = is_open & (plies == ply)
        print(f"ply {ply:2}: {1 - kept[chosen].mean():6.1%} blunders in {chosen.sum()} positions")

    values = table.values(boards, to_move)
    np.savez_compressed(path, boards=boards, to_move=to_move, values=values, keeps=moves.keeps)


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "labels.npz")
