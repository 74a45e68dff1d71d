"""The part of the docs that is generated from the declarations."""

import re
from dataclasses import fields
from pathlib import Path

from xl_kmeans.settings import Settings

ROOT = Path(__file__).resolve().parents[2]
SETTINGS_PAGE = ROOT / "docs" / "settings.md"


def with_settings_table(page):
    lines = ["| Setting | Values | Default | Meaning |", "|---|---|---|---|"]
    for setting in fields(Settings):
        values = ", ".join(f"`{value}`" for value in setting.metadata["hint"].split("|"))
        default = "" if setting.default is None else f"`{setting.default}`"
        lines.append(f"| `{setting.name}` | {values} | {default} | {setting.metadata['help']} |")
    return re.sub(r"\| Setting \|.*\n(\|.*\n)*", lambda _: "\n".join(lines) + "\n", page)
