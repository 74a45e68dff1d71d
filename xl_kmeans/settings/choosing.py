"""The settings for choosing k."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

from xl_kmeans.errors import InputError
from xl_kmeans.settings.checks import whole_number
from xl_kmeans.settings.declaration import FileKeywords, choice, setting
from xl_kmeans.settings.k import MOST_COMPARED, KRange, ends_of, number_range_or_auto
from xl_kmeans.settings.kmeans import Keywords, Settings


def _range_or_auto(name: str, value: Any) -> KRange | None:
    k = number_range_or_auto(name, value)
    if isinstance(k, int):
        raise InputError(
            "k is what is being chosen. Give k_max to limit the values tried, or a range such "
            'as "3:8".'
        )
    return k


@dataclass(frozen=True, eq=False)
class ChoiceSettings(Settings):
    k: KRange | None = setting(
        None, _range_or_auto, "N:N", 'The fewest and the most segments, as in "3:8".'
    )
    k_max: int | None = setting(
        None,
        whole_number(1, MOST_COMPARED),
        "N",
        "The largest k to try. Left out: as far as the evidence improves.",
    )
    cost: str = choice("The cost in the quality-compression curve.", "bits", "linear")

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> Self:
        """A range may stand in the place of k_max, which is the argument after the data."""
        if ends_of(given.get("k_max")) and given.get("k") is None:
            given = {**given, "k": given["k_max"], "k_max": None}
        settings = super().checked(given)
        if settings.k and settings.k_max:
            raise InputError("Give a range of k or k_max, not both.")
        return settings


class ChoiceKeywords(Keywords, total=False):
    k: str | tuple[int, int] | range | None
    cost: Literal["bits", "linear"]


class ChoiceKeywordsOnFile(ChoiceKeywords, FileKeywords, total=False):
    """The same, with those that find the table and write the result."""
