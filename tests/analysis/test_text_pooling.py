import json
import os
from pathlib import Path

import pytest

import xl_kmeans as xk
from xl_kmeans.analysis.text import meaning
from xl_kmeans.analysis.text.pooling import pooling_mode
from xl_kmeans.settings.text import DEFAULT_ENCODER

USUAL = "1_Pooling/config.json"


def modules(*kinds, pooling="1_Pooling"):
    return [{"type": f"sentence_transformers.models.{kind}", "path": pooling} for kind in kinds]


def saved(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    return folder


@pytest.mark.parametrize(
    ("files", "mode"),
    [
        ({}, "mean"),
        ({USUAL: {"pooling_mode": "cls"}}, "cls"),
        ({USUAL: {"pooling_mode": ["cls"], "pooling_mode_mean_tokens": True}}, "cls"),
        ({USUAL: {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}}, "cls"),
        ({USUAL: {"pooling_mode_cls_token": False, "pooling_mode_mean_tokens": True}}, "mean"),
        ({USUAL: {"pooling_mode": "mean_sqrt_len_tokens"}}, "mean"),
        (
            {
                "modules.json": modules("Transformer", "Pooling", "Normalize", pooling="pool"),
                "pool/config.json": {"pooling_mode": "cls"},
            },
            "cls",
        ),
    ],
)
def test_the_mode_is_read(tmp_path, files, mode):
    assert pooling_mode(saved(tmp_path, files), "m") == mode


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({USUAL: {"pooling_mode": "max"}}, 'by "max"'),
        ({USUAL: {"pooling_mode": ["cls", "mean"]}}, 'by "cls" and "mean"'),
        ({USUAL: {"pooling_mode_lasttoken": True}}, 'by "lasttoken"'),
        ({USUAL: {"pooling_mode_cls_token": True, "pooling_mode_max_tokens": True}}, '"max"'),
        ({USUAL: []}, "damaged"),
        ({"modules.json": modules("Transformer", "Pooling")}, "config.json is missing"),
        ({"modules.json": modules("Transformer", "Pooling", "Dense"), USUAL: {}}, "Dense"),
    ],
)
def test_what_cannot_be_run_is_refused(tmp_path, files, message):
    with pytest.raises(xk.InputError, match=message):
        pooling_mode(saved(tmp_path, files), "m")


def test_cls_takes_the_first_token(tmp_path):
    from huggingface_hub import try_to_load_from_cache

    try:
        by_mean = meaning.encode(["A late parcel"], DEFAULT_ENCODER)
    except xk.InputError as fault:
        (pytest.fail if os.environ.get("REQUIRE_TOOLS") else pytest.skip)(str(fault))
    found = []
    for at, settings in enumerate([{"pooling_mode": "cls"}, {"pooling_mode_cls_token": True}]):
        folder = saved(tmp_path / str(at), {USUAL: settings})
        for name in ("tokenizer.json", "onnx/model.onnx"):
            source = Path(try_to_load_from_cache(DEFAULT_ENCODER, name))
            (folder / source.name).symlink_to(source)
        found.append(meaning.encode(["A late parcel"], str(folder)))
    assert found[0] == pytest.approx(found[1]) and found[0] != pytest.approx(by_mean, abs=0.01)
