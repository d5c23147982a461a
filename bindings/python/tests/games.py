"""Small games in Python, which several files of tests solve."""

import random


class Stones:
    """Take one to three. Whoever takes the last wins, so multiples of four lose."""

    name = "stones"

    def __init__(self, count=21):
        self.count, self.asked = count, []

    def start(self):
        return self.count, 0

    def to_move(self, state):
        return state[1]

    def moves(self, state):
        self.asked.append(state)
        left, mover = state
        return [(take, 0, (left - take, 1 - mover)) for take in (1, 2, 3) if take <= left]

    def result(self, state):
        return 1 if state[1] else -1

    def key(self, state):
        return state[0]


class Graph:
    """Random moves, which may keep the turn. A node is played by either side, under one key."""

    name = "graph"

    def __init__(self, seed, cyclic):
        rng, size = random.Random(seed), 60
        self.edges = [
            [
                (rng.randrange(0 if cyclic else node + 1, size), rng.randint(-9, 9), rng.random())
                for _ in range(rng.randrange(4) if 0 < node < size - 1 else 3 * (node == 0))
            ]
            for node in range(size)
        ]
        self.results = [rng.randint(-2, 2) for _ in range(size)]

    def start(self):
        return 0, 0

    def to_move(self, state):
        return state[1]

    def moves(self, state):
        node, mover = state
        for action, (to, score, chance) in enumerate(self.edges[node]):
            yield action, -score if mover else score, (to, mover if chance < 0.2 else 1 - mover)

    def result(self, state):
        return -self.results[state[0]] if state[1] else self.results[state[0]]

    def key(self, state):
        return f"node {state[0]}"


def reached(rules):
    states = [rules.start()]
    for state in states:
        states += {after for _, _, after in rules.moves(state)} - set(states)
    return states
