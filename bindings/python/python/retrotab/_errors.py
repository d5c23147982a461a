"""The exceptions that Python has no name for."""


class TableError(ValueError):
    """Bytes that are damaged, or are not a table that this package can probe."""


class RulesError(ValueError):
    """Rules that break their contract, or that cannot be recorded."""


class PositionError(ValueError):
    """A position or a move that breaks a rule.

    In a batch, `index` is that of the position refused. Otherwise it is None.
    """

    def __init__(self, reason: str, index: int | None = None) -> None:
        super().__init__(reason if index is None else f"positions[{index}]: {reason}")
        self.index = index
