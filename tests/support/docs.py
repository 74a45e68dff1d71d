"""The parts of the docs that are generated from the declarations."""

import re
from pathlib import Path

from xl_kmeans.functions import FUNCTIONS
from xl_kmeans.settings import Settings
from xl_kmeans.settings.methods.fuzzy import FuzzySettings
from xl_kmeans.settings.methods.som import MapSettings
from xl_kmeans.settings.sweeps import SWEPT
from xl_kmeans.settings.text import TextSettings

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def generated_pages():
    """Each page that has generated tables, and what it should say."""
    arguments = {each.name: each.help for f in FUNCTIONS.values() for each in f.parameters}
    tables = {
        "settings.md": {"Setting": map(_setting, Settings.declared().values())},
        "fuzzy.md": {"Setting": _own_settings(FuzzySettings, Settings)},
        "maps.md": {"Setting": _own_settings(MapSettings, Settings)},
        "text.md": {"Setting": _own_settings(TextSettings, FuzzySettings, MapSettings)},
        "tuning.md": {"Setting": ([f"`{name}`", hint] for name, hint in SWEPT.items())},
        "functions.md": {
            "Function": ([f"`{each.usage}`", each.help] for each in FUNCTIONS.values()),
            "Argument": ([f"`{name}`", meaning] for name, meaning in arguments.items()),
        },
    }
    for name, by_title in tables.items():
        page = (ROOT / "docs" / name).read_text("utf-8")
        for title, rows in by_title.items():
            page = _with_rows(page, title, rows)
        yield ROOT / "docs" / name, page


def _own_settings(kind, *bases):
    inherited = [each for base in bases for each in base.declared().values()]
    return (_setting(each) for each in kind.declared().values() if each not in inherited)


def _setting(setting):
    values = ", ".join(f"`{value}`" for value in setting.hint.split("|")) if setting.hint else ""
    default = "" if setting.default is None else f"`{setting.default}`"
    return [f"`{setting.name}`", values, default, setting.help]


def _with_rows(page, title, rows):
    body = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    page, count = re.subn(rf"(\| {title} \|.*\n.*\n)(\|.*\n)*", lambda old: old[1] + body, page)
    assert count == 1
    return page
