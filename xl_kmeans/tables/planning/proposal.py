"""Which columns to cluster on, where the user names none or asks for all."""

from collections.abc import Collection
from dataclasses import dataclass, field

from xl_kmeans.errors import InputError
from xl_kmeans.limits import MOST_CATEGORIES
from xl_kmeans.tables.planning.amounts import proposed_amounts
from xl_kmeans.tables.planning.carried import MOST_DESCRIBING_VALUES, has_few_values, top_values
from xl_kmeans.tables.planning.outcomes import outcome_columns
from xl_kmeans.tables.planning.roles import Role
from xl_kmeans.tables.planning.subject import Subject, Subjects, count_values
from xl_kmeans.tables.table import Table
from xl_kmeans.wording import listed

ALL_EXCLUDED = "There is nothing to cluster: exclude leaves no column to cluster on."
_NAMES_IN_NOTE = 30


@dataclass
class Proposal:
    columns: list[int] = field(default_factory=list)
    reasons: dict[int, str] = field(default_factory=dict)
    """For each column whose role does not say why it is clustered, or why it describes."""
    describing: list[int] = field(default_factory=list)
    """Columns that could be clustered, but are profiled instead."""
    outcomes: Collection[int] = ()
    yes_no: Collection[int] = ()
    coded: Collection[int] = ()
    """Numbers that are clustered as categories."""
    too_gappy: list[int] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def propose(
    table: Table,
    roles: dict[int, Role],
    gaps_drop_rows: bool,
    excluded: Collection[int],
    added: Collection[int] | None,
) -> Proposal:
    """Propose what the table is about. With added, take all measures and categories, and those."""
    outcomes = [c for c in outcome_columns(table, roles) if c not in (added or ())]
    # Excluded columns still show what the table is about, or excluding one could swap the rest.
    subjects = Subjects(table, _without(roles, outcomes))
    roles = _without(roles, excluded)
    outcomes = [column for column in outcomes if column in roles]
    rest, subject = _without(roles, outcomes), subjects.find()
    flags = [column for column in subjects.flags_beside_amounts() if column in rest]
    if excluded and not rest.keys() & (subject.reasons if subject else subjects.amounts):
        subject, flags = Subjects(table, rest).find(), []
    if added is not None:
        # In a table of yes/no columns, their gaps need not cost any row.
        proposal = _everything(table, rest, gaps_drop_rows and not subject, added)
    elif subject:
        proposal = _of_subject(table, rest, subject)
    elif excluded and Role.MEASURE not in rest.values():
        raise InputError(ALL_EXCLUDED)
    else:
        if outcomes and Role.MEASURE not in rest.values():  # the only numbers are never dropped
            rest, outcomes = roles, []
        proposal = _of_amounts(table, rest, flags, gaps_drop_rows)
    _note_the_rest(table, rest, proposal, advises_all=added is None)
    if outcomes:
        proposal.outcomes = outcomes
        proposal.describing += outcomes
        proposal.reasons |= dict.fromkeys(outcomes, "an outcome, to compare the clusters on")
        proposal.notes.append(
            f"Taken for an outcome, and so profiled but not clustered on: {_names(table, outcomes)}"
            ". To cluster on an outcome, name it in columns with the others."
        )
    return proposal


def _without(roles: dict[int, Role], columns: Collection[int]) -> dict[int, Role]:
    return {column: role for column, role in roles.items() if column not in columns}


def _of_amounts(
    table: Table, roles: dict[int, Role], flags: list[int], gaps_drop_rows: bool
) -> Proposal:
    columns, too_gappy = proposed_amounts(table, _without(roles, flags), gaps_drop_rows)
    if not flags:
        return Proposal(columns, too_gappy=too_gappy)
    note = (
        f"Taken for yes or no, and so profiled but not clustered on: {_names(table, flags)}. "
        "To cluster on those too, use columns=all."
    )
    reasons = dict.fromkeys(flags, "yes or no as 1 and 0, in a table that is mostly amounts")
    return Proposal(columns, reasons, list(flags), too_gappy=too_gappy, notes=[note])


def _of_subject(table: Table, roles: dict[int, Role], subject: Subject) -> Proposal:
    columns = [column for column in subject.reasons if column in roles]
    title = f"{len(columns):,} {subject.kind}"
    others = [
        column
        for column, role in roles.items()
        if column not in subject.reasons
        and (role is Role.MEASURE or _is_category(table, column, role))
    ]
    reasons = subject.reasons | dict.fromkeys(others, f"not one of the {title}")
    notes = []
    if others:
        notes.append(
            f"Clustered on the {title}. Profiled, but not clustered on: "
            f"{_names(table, others)}. To cluster on those too, use columns=all."
        )
    elif any(roles[column] is not Role.MEASURE for column in columns):
        notes.append(f"Clustered on the {title}. To leave some out, name them in exclude.")
    yes_no = set(subject.yes_no) & set(columns)
    return Proposal(columns, reasons, others, yes_no=yes_no, notes=notes)


def _everything(
    table: Table, roles: dict[int, Role], gaps_drop_rows: bool, added: Collection[int]
) -> Proposal:
    fullest = max((count_values(table, column) for column in roles), default=0)
    categories = [
        column
        for column, role in roles.items()
        if _is_category(table, column, role, MOST_CATEGORIES)
        and 2 * count_values(table, column) >= fullest
    ]
    measures, too_gappy = list[int](), list[int]()
    if Role.MEASURE in roles.values() or not (categories or added):
        measures, too_gappy = proposed_amounts(table, roles, gaps_drop_rows)
    return Proposal(
        sorted({*measures, *categories, *added}),
        dict.fromkeys(categories, "a category, added by columns=all")
        | dict.fromkeys(added, "named in columns"),
        coded=[column for column in categories if roles[column] is Role.CODE],
        too_gappy=too_gappy,
    )


def _is_category(table: Table, column: int, role: Role, most: int = MOST_DESCRIBING_VALUES) -> bool:
    return role in (Role.TEXT, Role.CODE, Role.YES_NO) and has_few_values(table, column, most)


def _note_the_rest(
    table: Table, roles: dict[int, Role], proposal: Proposal, advises_all: bool
) -> None:
    if len(proposal.columns) == len(table.names):
        return
    roles = roles | dict.fromkeys(proposal.too_gappy, Role.GAPPY)
    others = sorted(roles.keys() - {*proposal.columns, *proposal.describing})
    if not others:
        return
    described = [f"{table.names[column]} ({roles[column]})" for column in others]
    note = f"Carried along, but not used for distance: {listed(described, _NAMES_IN_NOTE)}."
    if advises_all and any(_looks_like_category(table, column, roles[column]) for column in others):
        note += " To cluster on the categories too, use columns=all."
    proposal.notes.append(note)


def _looks_like_category(table: Table, column: int, role: Role) -> bool:
    """Judge by the top rows alone, since a pass down a column of words is slow."""
    most = min(MOST_DESCRIBING_VALUES, len(table) / 2)
    return role in (Role.TEXT, Role.YES_NO) and 2 <= len(top_values(table, column)) <= most


def _names(table: Table, columns: list[int]) -> str:
    return listed([table.names[column] for column in columns], _NAMES_IN_NOTE)
