"""The settings for scoring new rows. The model has those of the clustering."""

from dataclasses import dataclass
from typing import Any

from xl_kmeans.errors import InputError
from xl_kmeans.settings.declaration import (
    EarlierFit,
    FileKeywords,
    RowKeywords,
    RowSettings,
    setting,
)
from xl_kmeans.wording import quoted


def _model(name: str, value: Any) -> EarlierFit:
    model = value if isinstance(value, EarlierFit) else getattr(value, "model", None)
    if not isinstance(model, EarlierFit):
        raise InputError(f"{name} must be a fit, a fit's model, or one from xk.load_model(path).")
    return model


@dataclass(frozen=True, eq=False)
class ScoreSettings(RowSettings):
    model: Any = setting(None, _model, None, "A fit, or a model.")

    def __post_init__(self) -> None:
        _model("model", self.model)  # it cannot be left out

    @classmethod
    def refusal(cls, name: str) -> str:
        return f"{quoted(name)} cannot be set here: the model has its own settings."

    @property
    def reads_text(self) -> bool:
        return bool(self.model.reads_text)

    @property
    def earlier(self) -> EarlierFit:
        return _model("model", self.model)


class ScoreKeywordsOnFile(RowKeywords, FileKeywords, total=False):
    """Those that choose the rows, find the table and write the result."""
