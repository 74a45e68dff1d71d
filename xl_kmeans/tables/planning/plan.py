"""The Plan: what each column of a table is used for, and why."""

from collections import Counter
from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from xl_kmeans.errors import InputError
from xl_kmeans.settings import Settings
from xl_kmeans.settings.checks import one_of
from xl_kmeans.tables.table import no_such_column, tidy_name

if TYPE_CHECKING:
    import pandas as pd


class Use(StrEnum):
    NUMBER = "number"
    YES_NO = "yes/no"
    CATEGORY = "category"
    TEXT = "text"
    DESCRIBE = "describe"
    LABEL = "label"
    WEIGHT = "weight"
    IGNORE = "ignore"


CLUSTERED_USES = Use.NUMBER, Use.YES_NO, Use.CATEGORY, Use.TEXT


class Line(NamedTuple):
    """What a Plan says about one column."""

    name: str
    use: Use
    why: str
    also: tuple[Use, ...] = ()
    """Further uses, as when the titles that are clustered also label the rows."""
    is_row_number: bool = False
    """Its numbers change with the sorting, so they cannot match rows between tables."""
    is_amount: bool = False
    """Its values can be averaged, which is how it is profiled if it describes."""

    def has_use(self, use: Use) -> bool:
        return use is self.use or use in self.also


class Plan:
    """A line for each column of a table, with its use and the reason for that."""

    def __init__(
        self,
        write_lines: Callable[[], Sequence[Line]],
        clustered: dict[int, Use],
        weight: int | None,
        notes: Sequence[str] = (),
    ) -> None:
        # A fit needs only clustered and weight, so the lines wait until a report asks for them.
        self._write_lines = write_lines
        self.clustered = clustered
        """The use of each clustered column, by its position, in the order of the results."""
        self.weight = weight
        """The position of the column of weights."""
        self.notes = notes

    def __repr__(self) -> str:
        counts = Counter(line.use for line in self.lines)
        return f"<Plan: {', '.join(f'{counts[use]:,} {use}' for use in Use if use in counts)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the lines, and not the user's data from which they are written."""
        return Plan, (partial(tuple, self.lines), self.clustered, self.weight, self.notes)

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        """The lines, in the order of the table's columns."""
        return tuple(self._write_lines())

    @property
    def table(self) -> "pd.DataFrame":
        """The lines as a DataFrame, indexed by the columns' names."""
        import pandas as pd

        rows = [(line.name, str(line.use), line.why, ", ".join(line.also)) for line in self.lines]
        return pd.DataFrame(rows, columns=["Column", "Use", "Why", "Also"]).set_index("Column")

    def columns_for(self, use: Use) -> list[int]:
        """Return the positions of the columns that have a use."""
        return [column for column, line in enumerate(self.lines) if line.has_use(use)]

    def with_use(self, name: str, use: str) -> "Plan":
        """Return a copy in which a column has this use, and no other."""
        new_use = Use(one_of(*Use)("use", use))
        positions = {line.name.casefold(): column for column, line in enumerate(self.lines)}
        column = positions.get(tidy_name(name).casefold())
        if column is None:
            raise InputError(no_such_column([name], [line.name for line in self.lines]))
        lines, clustered, weight = list(self.lines), dict(self.clustered), self.weight
        if new_use in CLUSTERED_USES:
            clustered[column] = new_use
        else:
            clustered.pop(column, None)
        if new_use is Use.WEIGHT:
            if weight is not None:
                lines[weight] = _without_weight(lines[weight])
            weight = column
        elif column == weight:
            weight = None
        lines[column] = lines[column]._replace(use=new_use, why="your choice", also=())
        return Plan(partial(tuple, lines), clustered, weight)

    def names_needed(self, settings: Settings) -> list[str]:
        """Return the columns that it uses, less those whose lines the settings overrule."""
        unneeded = {Use.IGNORE}
        if settings.columns is not None:
            unneeded.update(CLUSTERED_USES)
        if settings.weights is not None:
            unneeded.add(Use.WEIGHT)
        return [line.name for line in self.lines if line.use not in unneeded]


def _without_weight(line: Line) -> Line:
    if line.use is Use.WEIGHT:
        return line._replace(use=Use.IGNORE, why="another column is the weight", also=())
    return line._replace(also=tuple(use for use in line.also if use is not Use.WEIGHT))
