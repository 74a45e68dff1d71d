"""Themes in free text."""

from typing import TYPE_CHECKING

from xl_kmeans.catalogue.declaration import ASK_FOR_K, Analysis, Button, Group
from xl_kmeans.settings.checks import as_given
from xl_kmeans.settings.declaration import Setting
from xl_kmeans.settings.text import TextSettings

if TYPE_CHECKING:
    from xl_kmeans.analysis.text.fit import TextFit

_EXAMPLE = "12; stop_words=capstone, Acme Ltd; method=som"

ANALYSIS: "Analysis[TextFit]" = Analysis(
    command="text",
    help="Find the themes in free text, and add them to a copy of the file.",
    macro="cluster_text",
    settings=TextSettings,
    first="k",
    runner="xl_kmeans.analysis.text.fit:fit_texts",
    ending="themes",
    reads="text",
    own_flags=(
        Setting(
            "similar",
            None,
            as_given,
            "ROW|TEXT",
            "Also list the texts most like this row of the sheet, or this text.",
        ),
        Setting(
            "new",
            None,
            as_given,
            "FILE",
            "Also place the texts of this file among the themes, in a copy of it.",
        ),
    ),
    own_command="xl_kmeans.cli.text:run",
    buttons=[
        Button(
            "text",
            "Text",
            "FindDialog",
            (Group.OTHER_METHODS, 1),
            "Find the themes in the selected column of free text.",
            ASK_FOR_K,
            _EXAMPLE,
            suggestion="auto",
        ),
        Button(
            "similar",
            "More Like This",
            "ResearchPane",
            (Group.OTHER_METHODS, 2),
            "List the texts that are most like the one in the selected row.",
            ASK_FOR_K,
            _EXAMPLE,
            suggestion="auto",
            delivery="similar",
        ),
    ],
)
