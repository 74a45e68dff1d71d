"""A workbook of generated customers, clustered and ready to open."""

import tempfile
from pathlib import Path

import numpy as np
from openpyxl import Workbook
from openpyxl.styles import Font

from xl_kmeans.api.calls import Fit, cluster_workbook
from xl_kmeans.engine.randomness import new_stream, normal_pairs, uniforms
from xl_kmeans.files.destination import Destination

# Rows, then the mean and the spread of yearly spend and of visits. The groups overlap.
_GROUPS = (
    (90, 900, 260, 11, 3.5),
    (70, 1500, 330, 36, 6),
    (80, 2700, 420, 16, 4.5),
    (60, 3600, 480, 42, 6.5),
)
_REGIONS = ("North", "South", "East", "West")
_SEED = 0


def make_demo(output: Path | None, overwrite: bool) -> Fit:
    """Write the demo workbook: to output, or else under a free name in the current folder."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "customers.xlsx"
        _customers().save(source)
        if output is None:
            output = Destination(Path("kmeans_demo.xlsx"), may_rename=True).first_free()
            overwrite = False
        return cluster_workbook(source, len(_GROUPS), output, overwrite=overwrite)


def _customers() -> Workbook:
    workbook = Workbook()
    sheet = workbook.worksheets[0]
    sheet.title = "Customers"
    sheet.append(["Customer ID", "Region", "Yearly spend", "Visits"])
    groups = np.repeat([group[1:] for group in _GROUPS], [group[0] for group in _GROUPS], axis=0)
    stream = new_stream(_SEED)
    noise = normal_pairs(stream, len(groups))
    order, region = uniforms(stream, 2 * len(groups)).reshape(2, -1)
    spend = np.maximum(50, groups[:, 0] + groups[:, 1] * noise[:, 0])
    visits = np.maximum(1, groups[:, 2] + groups[:, 3] * noise[:, 1])
    for number, row in enumerate(np.argsort(order), 1001):
        sheet.append(
            [number, _REGIONS[int(4 * region[row])], round(spend[row]), round(visits[row])]
        )
    for letter, header in zip("ABCD", sheet[1], strict=True):
        header.font = Font(name="Calibri", size=11, bold=True)
        sheet.column_dimensions[letter].width = 14
    sheet.freeze_panes = "A2"
    return workbook
