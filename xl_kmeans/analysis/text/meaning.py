"""Sentence embeddings from an ONNX model. Only the model is downloaded; no text leaves."""

import os
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from xl_kmeans.analysis.text.pooling import MODULES, USUAL_POOLING, pooling_file, pooling_mode
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.errors import InputError
from xl_kmeans.progress import announce
from xl_kmeans.settings.text import DEFAULT_ENCODER
from xl_kmeans.threads import shared_map
from xl_kmeans.wording import quoted

_GRAPHS, _TOKENISER = ("onnx/model.onnx", "model.onnx"), "tokenizer.json"
_MOST_TOKENS, _BATCH, _BATCHES_A_REPORT = 256, 16, 16


class _Encoder(NamedTuple):
    tokeniser: Any
    session: Any
    pooling: str

    def encode(self, tokens: list[list[int]]) -> Floats:
        ids = np.zeros((len(tokens), max(map(len, tokens))), np.int64)
        mask = np.arange(ids.shape[1]) < np.array([[len(each)] for each in tokens])
        ids[mask] = np.concatenate(tokens)
        inputs = {
            "input_ids": ids,
            "attention_mask": mask.astype(np.int64),
            "token_type_ids": np.zeros_like(ids),
        }
        wanted = {each.name: inputs[each.name] for each in self.session.get_inputs()}
        states = self.session.run(None, wanted)[0].astype(np.float64)
        if states.ndim == 3:
            states = (
                states[:, 0] if self.pooling == "cls" else np.einsum("bt,btd->bd", mask, states)
            )
        return np.asarray(states / np.linalg.norm(states, axis=1, keepdims=True))


def encode(texts: list[str], model: str | None) -> Floats:
    """Return a vector of length 1 for each text, as (texts, dimensions)."""
    encoder = _load(model or os.environ.get("XL_KMEANS_MODEL") or DEFAULT_ENCODER)
    # The cut spares tokenising what would only be dropped.
    tidy = (text[: 20 * _MOST_TOKENS].encode(errors="replace").decode() for text in texts)
    tokens = [list(encoder.tokeniser.encode(text).ids) or [0] for text in tidy]
    order = sorted(range(len(texts)), key=lambda at: len(tokens[at]))
    batches = [
        [tokens[at] for at in order[first : first + _BATCH]]
        for first in range(0, len(order), _BATCH)
    ]
    found: list[Floats] = []
    for offset in range(0, len(batches), _BATCHES_A_REPORT):
        announce("Reading the meanings", offset / len(batches))
        found += shared_map(encoder.encode, batches[offset : offset + _BATCHES_A_REPORT])
    return np.vstack(found)[np.argsort(order)]


@lru_cache(maxsize=1)
def _load(model: str) -> _Encoder:
    try:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation
    except ImportError:
        raise InputError(
            "vectors=meaning needs the meaning extra. In the folder of xl-kmeans: pip "
            'install ".[meaning]"'
        ) from None
    folder = Path(model).expanduser()
    folder = folder if folder.is_dir() else _from_hub(model)
    graph = next((folder / name for name in _GRAPHS if (folder / name).is_file()), None)
    if graph is None or not (folder / _TOKENISER).is_file():
        raise InputError(
            f"The model {quoted(model)} needs {_TOKENISER} and {' or '.join(_GRAPHS)}."
        )
    pooling = pooling_mode(folder, model)
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # our threads share out whole batches, which alters no digit
    try:
        tokeniser = Tokenizer.from_file(str(folder / _TOKENISER))
        tokeniser.padding, tokeniser.truncation = None, Truncation(_MOST_TOKENS)
        compiled = tokeniser.compile()
        session = onnxruntime.InferenceSession(str(graph), options, ["CPUExecutionProvider"])
    except Exception as fault:  # each library raises its own kinds
        raise InputError(f"The model {quoted(model)} cannot be loaded: {fault}") from None
    return _Encoder(compiled, session, pooling)


def _from_hub(model: str) -> Path:
    """Download a model, and return its folder. An earlier copy is kept, so the answer repeats."""
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        for graph in _GRAPHS:
            kept = [try_to_load_from_cache(model, name) for name in (_TOKENISER, graph)]
            if all(isinstance(each, str) for each in kept):
                return Path(str(kept[0])).parent
        announce(f"Downloading {model}")
        # The settings come first, so that a graph in the cache is never without them.
        folder = Path(snapshot_download(model, allow_patterns=[MODULES, USUAL_POOLING, _TOKENISER]))
        if settings := pooling_file(folder, model):
            snapshot_download(model, allow_patterns=[settings])
        pooling_mode(folder, model)  # a model that is refused need not be fetched
        return Path(snapshot_download(model, allow_patterns=[*_GRAPHS, _TOKENISER]))
    except InputError:
        raise
    except Exception as fault:  # of the hub, of the network or of the name
        raise InputError(
            f"The model {quoted(model)} is not a folder, and could not be downloaded "
            f"({type(fault).__name__}). Check its name and the connection, or give a folder."
        ) from None
