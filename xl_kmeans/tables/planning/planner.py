"""Makes the Plan of a fit: settings come first, then any given Plan, and then the guesses."""

from functools import cached_property
from typing import Any

from xl_kmeans.errors import InputError
from xl_kmeans.settings import Settings
from xl_kmeans.tables.categories import distinct_words, is_category
from xl_kmeans.tables.cells import Kind
from xl_kmeans.tables.planning import carried
from xl_kmeans.tables.planning.plan import CLUSTERED_USES, Line, Plan, Use
from xl_kmeans.tables.planning.proposal import ALL_EXCLUDED, Proposal, propose
from xl_kmeans.tables.planning.roles import Role, column_roles
from xl_kmeans.tables.planning.texts import free_text_columns
from xl_kmeans.tables.table import Table, no_such_column
from xl_kmeans.wording import listed, quoted

_ALL = "all"
_AMOUNTS = Role.MEASURE, Role.SPARSE, Role.COUNTER, Role.DATE


def make_plan(table: Table, settings: Settings) -> Plan:
    """Return the Plan for a table that has already been through in_scope."""
    if table.numbers.size == 0 and not settings.reads_text:
        raise InputError("There is nothing to cluster: the table has no rows of data.")
    return Planner(table, settings, _given_lines(table, settings)).plan()


def _given_lines(table: Table, settings: Settings) -> dict[int, Line]:
    """Return the lines of any given Plan by their columns in this table, clustered ones first."""
    plan: Plan | None = settings.plan
    if plan is None:
        return {}
    lines: dict[int, Line] = {}
    for line in [*(plan.lines[column] for column in plan.clustered), *plan.lines]:
        if (column := table.named(line.name)) is not None:
            lines.setdefault(column, line)
    if absent := [name for name in plan.names_needed(settings) if table.named(name) is None]:
        fault = no_such_column(absent, table.names, passed_over=lines)
        raise InputError(f"The plan does not match the table. {fault}")
    for column, name in enumerate(table.names):
        lines.setdefault(column, Line(name, Use.IGNORE, "not in the plan"))
    return lines


def column_named(table: Table, value: Any, setting: str) -> int | None:
    """Return the one column that a setting names, or None if its value is not a name."""
    if not isinstance(value, str | int):
        return None
    columns = table.find(str(value))
    if len(columns) != 1:
        raise InputError(not_one_column(table, setting))
    return columns[0]


def not_one_column(table: Table, setting: str) -> str:
    return f"{setting} must be one column, with a value for each of the {len(table):,} rows."


class Planner:
    """Decides the use of each column. Given lines take the place of the guesses."""

    def __init__(self, table: Table, settings: Settings, given: dict[int, Line]) -> None:
        self._table, self._settings, self._given = table, settings, given
        self._is_text = settings.reads_text
        self._notes: list[str] = []
        self._proposal = Proposal()
        self._excluded = [column for name in settings.exclude or () for column in table.find(name)]
        self._named, self._wants_all = _named_columns(table, settings)
        self._weight = column_named(table, settings.weights, "weights")
        self._classes = None
        if settings.columns is None or self._wants_all:
            self._classes = column_named(table, settings.classes, "classes")
        columns = self._columns_to_cluster(taken={self._weight, self._classes})
        if self._excluded:
            names = listed([table.names[column] for column in dict.fromkeys(self._excluded)], 30)
            self._notes.append(f"Not clustered on, as exclude says: {names}.")
        if table.mixed or given or self._is_text or self._proposal.coded:
            self._clustered = {column: self._clustered_use(column) for column in columns}
        else:  # plain numbers, of which there may be thousands of columns
            self._clustered = dict.fromkeys(columns, Use.NUMBER)
        if settings.weights is None:
            weights = (column for column, line in given.items() if line.has_use(Use.WEIGHT))
            self._weight = next(weights, None)

    def plan(self) -> Plan:
        return Plan(self._write_lines, self._clustered, self._weight, self._notes)

    @cached_property
    def _roles(self) -> list[Role]:
        if not self._is_text:
            return column_roles(self._table)
        # A column of numbers is judged mostly empty beside the texts too.
        texts = max(int((self._table.kinds(c) == Kind.TEXT).sum()) for c in self._clustered)
        return column_roles(self._table, fullest=texts)

    def _columns_to_cluster(self, taken: set[int | None]) -> list[int]:
        table, settings = self._table, self._settings
        named = [column for column in self._named if column not in self._excluded]
        if settings.columns is not None and not self._wants_all:
            if self._named and not named:
                raise InputError(ALL_EXCLUDED)
            if [name.strip().casefold() for name in settings.columns] == [_ALL]:
                self._notes.append(f"Took {quoted(_ALL)} for the column of that name.")
            return named
        if self._given and not self._wants_all:
            return self._given_columns(taken | set(self._excluded))
        if self._is_text:
            return free_text_columns(table, taken | set(self._excluded))
        roles = {column: role for column, role in enumerate(self._roles) if column not in taken}
        if self._excluded and roles.keys() <= set(self._excluded):
            raise InputError(ALL_EXCLUDED)
        added = named if self._wants_all else None
        self._proposal = propose(table, roles, settings.missing != "mean", self._excluded, added)
        self._notes += self._proposal.notes
        return self._proposal.columns

    def _given_columns(self, taken: set[int | None]) -> list[int]:
        lines = {column: line for column, line in self._given.items() if column not in taken}
        columns = [column for column, line in lines.items() if line.use in CLUSTERED_USES]
        if not columns:
            raise InputError("The plan has no column to cluster on.")
        others = [e.name for e in lines.values() if e.use not in (*CLUSTERED_USES, Use.WEIGHT)]
        if others and not self._is_text:
            self._notes.append(
                f"Carried along, but not used for distance, as the plan says: {listed(others, 30)}."
            )
        return columns

    def _clustered_use(self, column: int) -> Use:
        """Return how a column takes part in the distance: as its given line says, or as it is."""
        own_use = Use.TEXT if self._is_text else _use_by_cells(self._table, column)
        if column in self._proposal.coded:
            own_use = Use.CATEGORY
        line = self._given.get(column)
        if line is None or line.use is own_use or line.use not in CLUSTERED_USES:
            return own_use
        fault = f"The plan has {quoted(line.name)} as {line.use}, but"
        if Use.TEXT in (own_use, line.use):
            if self._settings.columns is not None:
                return own_use
            clustered = "texts" if self._is_text else "numbers and categories"
            raise InputError(f"{fault} this fit clusters {clustered}.")
        if line.use is not Use.YES_NO:
            return line.use
        if len(distinct_words(self._table, column)) > 2:
            raise InputError(f"{fault} that column has more than two different values.")
        return own_use

    def _write_lines(self) -> list[Line]:
        table, standing = self._table, self._standing_lines()
        roles = {column: role for column, role in enumerate(self._roles) if column not in standing}
        labels = carried.proposed_labels(table, roles)
        # A fit of texts clusters their dimensions, so the texts themselves may still describe.
        in_distance = {} if self._is_text else self._clustered
        described = [column for column in self._excluded if column not in labels]
        described += self._proposal.describing
        described += carried.proposed_descriptions(table, roles, {*in_distance, *described})
        labels += [column for column, line in standing.items() if line.has_use(Use.LABEL)]
        described += [column for column, line in standing.items() if line.has_use(Use.DESCRIBE)]
        lines = []
        for column, name in enumerate(table.names):
            uses = []
            if column in self._proposal.yes_no or self._is_given_as_yes_no(column):
                uses.append(Use.YES_NO)
            elif column in self._clustered:
                uses.append(self._clustered[column])
            if column == self._weight:
                uses.append(Use.WEIGHT)
            if column in labels:
                uses.append(Use.LABEL)
            if column in described and column not in in_distance:
                uses.append(Use.DESCRIBE)
            use, *also = uses or [Use.IGNORE]
            why = self._why(column, use, standing.get(column))
            is_row_number = carried.is_row_number(table, column)
            is_amount = self._roles[column] in _AMOUNTS and column not in self._proposal.outcomes
            lines.append(Line(name, use, why, tuple(also), is_row_number, is_amount=is_amount))
        return lines

    def _is_given_as_yes_no(self, column: int) -> bool:
        line = self._given.get(column)
        return column in self._clustered and line is not None and line.use is Use.YES_NO

    def _standing_lines(self) -> dict[int, Line]:
        """Return the given lines, less those of columns that a setting has taken out of the fit."""
        return {
            column: line
            for column, line in self._given.items()
            if line.use not in (*CLUSTERED_USES, Use.WEIGHT)
            or column in self._clustered
            or column == self._weight
        }

    def _why(self, column: int, use: Use, given: Line | None) -> str:
        role = Role.GAPPY if column in self._proposal.too_gappy else self._roles[column]
        are_named = self._settings.columns is not None and not self._wants_all
        if use in CLUSTERED_USES and are_named:
            return "named in columns"
        if use is Use.WEIGHT and self._settings.weights is not None:
            return "named in weights"
        if column == self._classes:
            return "named in classes"
        if column in self._excluded:
            return "named in exclude"
        if column in self._proposal.reasons:
            return self._proposal.reasons[column]
        if given is not None:
            return given.why
        if use is Use.TEXT:
            return "free text"
        if use is Use.LABEL:
            return f"{role}, different in nearly every row"
        if use is Use.DESCRIBE:
            return f"{role}, with few different values"
        if use is Use.IGNORE and role is Role.MEASURE:
            return "not named in columns" if are_named else "a measure that this fit does not use"
        if use is not Use.IGNORE and role is not Role.MEASURE:
            return f"{role}, but there is no measure"
        return str(role)


def _named_columns(table: Table, settings: Settings) -> tuple[list[int], bool]:
    """Return the columns that the columns setting names, and whether it also says "all"."""
    is_keyword = table.named(_ALL) is None and not settings.reads_text
    columns, wants_all = [], False
    for text in settings.columns or ():
        parts = text.split(",")
        others = [part for part in parts if part.strip().casefold() != _ALL]
        if is_keyword and len(others) < len(parts) and table.named(text) is None:
            wants_all = True
            if not "".join(others).strip():
                continue
            text = ",".join(others)
        columns += table.find(text)
    return columns, wants_all


def _use_by_cells(table: Table, column: int) -> Use:
    if column not in table.mixed:
        return Use.NUMBER
    if is_category(table, column):
        return Use.CATEGORY
    return Use.YES_NO if table.mixed[column].holds_mostly(Kind.BOOLEAN) else Use.NUMBER
