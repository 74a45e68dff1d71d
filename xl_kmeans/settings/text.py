"""The settings for free text, which any of the methods can cluster."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Self

from xl_kmeans.errors import InputError
from xl_kmeans.settings.checks import column_names, is_list, whole_number
from xl_kmeans.settings.declaration import FileKeywords, choice, setting
from xl_kmeans.settings.k import number_or_auto
from xl_kmeans.settings.kmeans import RunKeywords, Settings, SharedKeywords
from xl_kmeans.settings.methods import METHODS
from xl_kmeans.settings.methods.som import Shape, TrainingKeywords

LANGUAGES = "english", "spanish", "french", "german", "portuguese", "italian", "dutch"
DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
_MOST_STOP_WORDS = 5_000

if TYPE_CHECKING:
    _OfEveryMethod = Settings
else:
    _OfEveryMethod = type("_OfEveryMethod", (*list(METHODS.values())[1:], Settings), {})


def _phrases(name: str, value: Any) -> tuple[str, ...]:
    pieces = (
        piece.strip()
        for each in (value if is_list(value) else [value])
        for piece in re.split(r"[,;\n]", str(each))
    )
    phrases = tuple(sorted(set(filter(None, pieces))))
    if len(phrases) > _MOST_STOP_WORDS:
        raise InputError(f"{name} can have at most {_MOST_STOP_WORDS:,} words and phrases.")
    return phrases


@dataclass(frozen=True, eq=False)
class TextSettings(_OfEveryMethod):
    unused = frozenset({"scale", "importance", "metric", "start", "missing", "totals"})

    columns: tuple[str, ...] | None = setting(
        None,
        column_names,
        "NAMES",
        "The columns of text to join, by name or letter. Left out: those that hold free text.",
    )
    k: int | None = setting(
        None, number_or_auto, "N", "How many clusters to make. Left out: chosen."
    )
    method: str = choice("How the texts are grouped.", *METHODS)
    stop_words: tuple[str, ...] | None = setting(
        None, _phrases, "WORDS", 'More words and phrases to ignore, as in "capstone, Acme Ltd".'
    )
    boilerplate: str = choice(
        "Whether to ignore passages that several texts repeat, such as signatures.", "drop", "keep"
    )
    language: str = choice(
        "Whose common words are ignored, and whose endings are cut off.", "auto", *LANGUAGES, "none"
    )
    reduce: str = choice("Latent semantic indexing, or locality preserving indexing.", "lsi", "lpi")
    dimensions: int | None = setting(
        None, whole_number(1, 500), "N", "How many to reduce to. Left out: it suits k."
    )
    vectors: str = choice(
        "Compare texts by their words (TF-IDF), or by sentence embeddings, with the meaning extra.",
        *("words", "meaning"),
    )
    model: str | None = setting(
        None,
        lambda _name, value: str(value),
        "NAME",
        f"For meaning: a name on the model hub, or a folder. Left out: {DEFAULT_ENCODER}.",
    )

    @property
    def reads_text(self) -> bool:
        return True

    @property
    def method_settings(self) -> type[Settings]:
        return METHODS[self.method]

    def completed(self) -> Self:
        return self.method_settings.completed(self)

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> Self:
        settings = super().checked(given)
        for name, value in given.items():
            if value is not None and name not in settings.in_use():
                methods = [
                    f"method={each}" for each in METHODS if name in cls(method=each).in_use()
                ]
                needs = " or ".join(methods) or "vectors=meaning"
                raise InputError(f"{name} is for {needs}, so it cannot be used here.")
        return settings

    def in_use(self) -> dict[str, Any]:
        unused = {name for kind in METHODS.values() for name in kind.declared()}
        unused -= self.method_settings.declared().keys()
        if self.vectors == "words":
            unused.add("model")
        if self.method == "kmeans":  # which has them only with a start
            unused.add("restarts")
        return {name: value for name, value in super().in_use().items() if name not in unused}


class WordKeywords(SharedKeywords, RunKeywords, TrainingKeywords, total=False):
    stop_words: str | Iterable[str] | None
    boilerplate: Literal["drop", "keep"]
    language: str
    vectors: Literal["words", "meaning"]
    model: str | None


class TextKeywords(WordKeywords, total=False):
    method: str
    reduce: Literal["lsi", "lpi"]
    dimensions: int | None
    m: float | None
    shape: Shape


class TextKeywordsOnFile(TextKeywords, FileKeywords, total=False):
    """The same, with those that find the table and write the result."""
