"""How a sentence model makes one vector from those of a text's tokens.

A folder saved by sentence-transformers lists its steps in modules.json, and the pooling step keeps
its settings in a config.json of its own.
"""

import json
from pathlib import Path
from typing import Any

from xl_kmeans.errors import InputError
from xl_kmeans.wording import listed, quoted

MODULES, USUAL_POOLING = "modules.json", "1_Pooling/config.json"

_MODULES_RUN = ("Transformer", "Pooling", "Normalize")
_MODES_OF_FLAGS = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
}
# A mean and its multiple are the same once they are given length 1.
_MODES_RUN = {"cls": "cls", "mean": "mean", "mean_sqrt_len_tokens": "mean"}


def pooling_mode(folder: Path, model: str) -> str:
    """Return "mean" or "cls". A model that needs anything else is refused."""
    path = pooling_file(folder, model)
    if path is None:
        return "mean"
    modes = _modes(_read(folder, path, dict, model))
    if len(modes) > 1 or modes[0] not in _MODES_RUN:
        raise InputError(
            f"The model {quoted(model)} pools its tokens by {listed(list(map(quoted, modes)))}. "
            'Choose a model that pools by either "mean" or "cls".'
        )
    return _MODES_RUN[modes[0]]


def pooling_file(folder: Path, model: str) -> str | None:
    """Return where in the folder the pooling settings belong, or None if the model has none."""
    found = USUAL_POOLING if (folder / USUAL_POOLING).is_file() else None
    if not (folder / MODULES).is_file():
        return found
    for module in _read(folder, MODULES, list, model):
        if not isinstance(module, dict):
            raise _damaged(MODULES, model)
        kind = str(module.get("type"))
        name = kind.rpartition(".")[2]
        if not kind.startswith("sentence_transformers.") or name not in _MODULES_RUN:
            raise InputError(
                f"The model {quoted(model)} has the module {quoted(kind)}, which cannot be run. "
                f"Choose a model with only {listed(_MODULES_RUN)}."
            )
        if name == "Pooling":
            found = Path(str(module.get("path", "")), "config.json").as_posix()
    return found


def _modes(settings: dict[str, Any]) -> list[str]:
    """Return the modes that are asked for. The key pooling_mode overrules the older flags."""
    asked = settings.get("pooling_mode")
    if asked:
        return list(map(str, asked)) if isinstance(asked, list) else [str(asked)]
    flags = [key for key, is_on in settings.items() if key.startswith("pooling_mode_") and is_on]
    modes = [_MODES_OF_FLAGS.get(flag, flag.removeprefix("pooling_mode_")) for flag in flags]
    return modes or ["mean"]


def _read(folder: Path, name: str, kind: type, model: str) -> Any:
    try:
        content = json.loads((folder / name).read_bytes())
    except (OSError, ValueError):
        raise _damaged(name, model) from None
    if not isinstance(content, kind):
        raise _damaged(name, model)
    return content


def _damaged(name: str, model: str) -> InputError:
    return InputError(
        f"The model {quoted(model)} cannot be loaded: its {name} is missing or damaged."
    )
