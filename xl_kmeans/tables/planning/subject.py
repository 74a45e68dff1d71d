"""What a table is about, if not its amounts: a set of answers, yes/no columns or categories."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xl_kmeans.tables.categories import distinct_words
from xl_kmeans.tables.cells import Floats, Kind, count_down
from xl_kmeans.tables.header_words import words_in
from xl_kmeans.tables.planning.carried import has_few_values
from xl_kmeans.tables.planning.roles import Role, may_be_whole
from xl_kmeans.tables.table import Table

_FEWEST_IN_SET, _FEWEST_ALONE, _FEWEST_BESIDE_AMOUNTS = 4, 2, 5
# In fewer rows, columns of small numbers often have the same ends by chance.
_FEWEST_ROWS = 20
_LOWEST_STEP, _HIGHEST_STEP, _LOWEST_CODE = -5, 10, 77
_USUAL_SHARE = 0.75

_YES_NO = frozenset({"yes", "no"})
_SPELLINGS = [
    set(pair.split("/"))
    for pair in ("yes/no", "y/n", "true/false", "t/f", "ja/nein", "oui/non", "sí/no", "si/no")
]
# These are for a header's words.
_WHOSE, _BANDED = r"(?:(?:respondent|customer|your) )?", r"(?: (?:group|band|range|level|code))?"
_AGE_OR_GENDER = re.compile(rf"{_WHOSE}(?:age(?: (?:in )?years)?|gender|sex|(?:fe)?male){_BANDED}")
_BACKGROUND = re.compile(
    rf"{_WHOSE}(?:(?:annual |household )?income|salary|education|occupation|marital(?: status)?"
    r"|(?:(?:number|no) of |num )?(?:children|kids)|(?:household|family) size|race|ethnicity"
    rf"|region|country|city|birth year|year of birth){_BANDED}"
)
_COUNT = re.compile(r"(?:number|num|no|n|#) .+|(?:.* )?(?:count|qty|quantity)(?: .*)?")

Scale = tuple[int, int]
"""Its lowest and highest step."""


class Subject(NamedTuple):
    kind: str
    """Completes the phrase "Clustered on the 12 ..."."""
    reasons: dict[int, str]
    """The columns to cluster on, and why."""
    yes_no: Collection[int] = ()


class Subjects:
    """Sorts a table's columns into kinds, and reads no more of them than it must."""

    def __init__(self, table: Table, roles: dict[int, Role]) -> None:
        self._table, self._roles = table, roles
        self._measures = [column for column, role in roles.items() if role is Role.MEASURE]
        self._worded = [c for c, role in roles.items() if role in (Role.TEXT, Role.YES_NO)]

    def find(self) -> Subject | None:
        """Return the table's subject, or None if it is an ordinary table of amounts."""
        return self._ratings() or self._like_answers() or self._all_categories()

    def flags_beside_amounts(self) -> list[int]:
        """Return the columns of 0 and 1, if they are fewer than the amounts that are no ratings.

        Scaled, each would split the rows in two more sharply than any amount can.
        """
        flags = [c for c in sorted(self._two_numbers) if self._fits(c, (0, 1))]
        return flags if len(flags) < len(self._measures) - len(self._small_numbers) else []

    def _ratings(self) -> Subject | None:
        """Return the answers on numeric scales, if they are twice as many as the amounts."""
        if len(self._small_numbers) < _FEWEST_IN_SET:
            return None
        ends = {column: self._scale_of(column) for column in self._small_numbers}
        uses = Counter(filter(None, ends.values()))
        scales = sorted(scale for scale, count in uses.items() if count >= _FEWEST_IN_SET)
        answers = {}
        for column, own in ends.items():
            fitting = [own] if own in scales else [s for s in scales if self._fits(column, s)]
            if fitting and not self._is_background(column, is_like_answers=own in scales):
                answers[column] = "an answer on a scale of {} to {}".format(*fitting[0])
        if len(answers) < max(_FEWEST_IN_SET, 2 * len(self._rivals(self.amounts, answers))):
            return None
        if len(answers) < len(self._rivals(self._categories, answers)):
            return None
        kind = "answers on one scale" if len(scales) == 1 else "answers on rating scales"
        return Subject(kind, answers)

    def _like_answers(self) -> Subject | None:
        """Return the columns that share their values, if they are most of the table."""
        if len(self._worded) + len(self._two_numbers) < _FEWEST_IN_SET:
            return None
        if not self._may_be_mostly_categories(self._rivals(self.amounts, {})):
            return None
        uses = Counter(self._categories.values())
        shared = [values for values, count in uses.items() if count >= _FEWEST_IN_SET]
        answers, yes_no = {}, []
        for column, values in self._categories.items():
            is_answer = any(values <= each for each in shared)
            if is_answer and not self._is_background(column, is_like_answers=values in shared):
                answers[column] = "one of a set of answers in the same words"
                if values == _YES_NO:
                    answers[column] = "one of a set of yes/no columns"
                    yes_no.append(column)
        amounts = self._rivals(self.amounts, answers)
        others = self._rivals(self._categories, answers)
        if len(answers) < max(_FEWEST_IN_SET, 3 * len(amounts) + len(others) + 1):
            return None
        kind = "yes/no columns" if len(yes_no) == len(answers) else "answers in the same words"
        # Among rare events, a count that now and then reaches 2 is of a kind with the rest.
        for column in amounts:
            if yes_no and column in self._small_numbers and self._fits(column, (0, 1)):
                answers[column] = "nearly always 0 or 1, like the yes/no columns"
        return Subject(kind, dict(sorted(answers.items())), yes_no)

    def _all_categories(self) -> Subject | None:
        """Return the categories and any amounts, if the categories are three times as many."""
        if not self._may_be_mostly_categories(self.amounts):
            return None
        fewest = max(_FEWEST_BESIDE_AMOUNTS, 3 * len(self.amounts))
        if not (self._measures or self._table.unshown_columns):  # hidden columns may be amounts
            fewest = _FEWEST_ALONE
        in_words = self._categories.keys() - self._two_numbers
        if len(self._categories) < fewest or len(in_words) < _FEWEST_ALONE:
            return None
        reasons = dict.fromkeys(self._categories, "a category, in a table that is mostly those")
        yes_no = [column for column, values in self._categories.items() if values == _YES_NO]
        reasons |= dict.fromkeys(yes_no, "yes or no, in a table that is mostly categories")
        reasons |= dict.fromkeys(self.amounts, str(Role.MEASURE))
        kind = "categories and yes/no columns" if yes_no else "categories"
        if self.amounts:
            kind = "categories and measures, as the table is mostly categories"
        return Subject(kind, dict(sorted(reasons.items())), yes_no)

    def _may_be_mostly_categories(self, amounts: list[int]) -> bool:
        return len(self._worded) + len(self._two_numbers) >= max(2, 3 * len(amounts))

    def _rivals(self, columns: Collection[int], answers: Collection[int]) -> list[int]:
        """Return those that are neither answers nor the respondent's background."""
        return [c for c in columns if c not in answers and not self._is_background(c)]

    def _is_background(self, column: int, is_like_answers: bool = False) -> bool:
        """Tell if a column says who answered. On the answers' own scale, Education is a topic."""
        header = self._header(column)
        if _AGE_OR_GENDER.fullmatch(header):
            return True
        return not is_like_answers and bool(_BACKGROUND.fullmatch(header))

    def _header(self, column: int) -> str:
        return " ".join(words_in(self._table.short_names.get(column) or self._table.names[column]))

    def _scale_of(self, column: int) -> Scale | None:
        """Return the ends of a column's values, if they could be those of a rating scale."""
        values = self._small_numbers[column]
        is_count = 2 * np.count_nonzero(values) < len(values)
        if is_count or column in self._two_numbers or _COUNT.fullmatch(self._header(column)):
            return None
        # A code for "no answer", such as 99 or -9, is no end of the scale.
        steps = values[(values >= _LOWEST_STEP) & (values < _LOWEST_CODE)]
        low, high = int(steps.min()), int(steps.max())
        return (low, high) if high <= _HIGHEST_STEP and low in (0, 1, -high) else None

    def _fits(self, column: int, scale: Scale) -> bool:
        values = self._small_numbers[column]
        share = ((values >= scale[0]) & (values <= scale[1])).mean()
        return bool(share == 1 if column in self._two_numbers else share >= _USUAL_SHARE)

    @cached_property
    def _small_numbers(self) -> dict[int, Floats]:
        """The values of each measure whose numbers are whole, and mostly 10 or less."""
        table, found = self._table, dict[int, Floats]()
        if len(table) < _FEWEST_ROWS:
            return found
        whole = may_be_whole(table, self._measures)
        if not whole:
            return found
        # One pass along the rows is much faster than a pass down each column.
        small = count_down((table.numbers >= _LOWEST_STEP) & (table.numbers <= _HIGHEST_STEP))
        for column in whole:
            if small[column] > _USUAL_SHARE * (len(table) - table.gaps[column]):
                values = np.ascontiguousarray(table.numbers[:, column])
                if table.gaps[column]:
                    values = values[~np.isnan(values)]
                if (values == np.rint(values)).all():
                    found[column] = values
        return found

    @cached_property
    def _two_numbers(self) -> set[int]:
        """The measures that have two states, such as 0 and 1."""
        return {
            column
            for column, values in self._small_numbers.items()
            if ((values == values.min()) | (values == values.max())).all()
        }

    @cached_property
    def amounts(self) -> list[int]:
        """The measures that have more than two values."""
        return [column for column in self._measures if column not in self._two_numbers]

    @cached_property
    def _categories(self) -> dict[int, frozenset[str]]:
        """The values of each category. A yes and a no are alike, however they are spelt."""
        table, found = self._table, dict.fromkeys(self._two_numbers, _YES_NO)
        filled = {column: count_values(table, column) for column in self._roles}
        fullest = max(filled.values())
        for column in self._worded:
            if 2 * filled[column] >= fullest and has_few_values(table, column):
                values = frozenset(map(str.casefold, distinct_words(table, column)))
                found[column] = _YES_NO if values in _SPELLINGS else values
        return dict(sorted(found.items()))


def count_values(table: Table, column: int) -> int:
    """Return how many cells of a column are not blank."""
    return int(np.count_nonzero(table.kinds(column) != Kind.BLANK))
