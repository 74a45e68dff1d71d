"""The settings for choosing k."""

from dataclasses import dataclass
from typing import Literal

from xl_kmeans.settings.checks import whole_number
from xl_kmeans.settings.declaration import FileKeywords, choice, setting
from xl_kmeans.settings.kmeans import Keywords, Settings

MOST_COMPARED = 200


@dataclass(frozen=True, eq=False)
class ChoiceSettings(Settings):
    unused = frozenset({"k"})

    k_max: int | None = setting(
        None,
        whole_number(1, MOST_COMPARED),
        "N",
        "The largest k to try. Left out: as far as the evidence improves.",
    )
    cost: str = choice("The cost in the quality-compression curve.", "bits", "linear")

    @classmethod
    def refusal(cls, name: str) -> str:
        if name in ("k", "n_clusters"):
            return "k is what is being chosen. Give k_max to limit the values tried."
        return super().refusal(name)


class ChoiceKeywords(Keywords, total=False):
    cost: Literal["bits", "linear"]


class ChoiceKeywordsOnFile(ChoiceKeywords, FileKeywords, total=False):
    """The same, with those that find the table and write the result."""
