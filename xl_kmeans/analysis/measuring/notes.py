"""What the notes say about the columns that scale=auto has tamed."""

import numpy as np

from xl_kmeans.analysis.measuring.scaling import Scaling
from xl_kmeans.tables.measures import Measures
from xl_kmeans.tables.table import Table
from xl_kmeans.wording import brief_names, counted, listed

_MOST_NAMED = 8


def notes_on_taming(table: Table, measures: Measures, scaling: Scaling) -> list[str]:
    """Return a note for each kind of treatment. The last says how to do without them."""
    treatments = scaling.treatments
    if not treatments:
        return []
    names = brief_names([table.names[column] for column in measures.columns], 40)
    notes = []
    if compressed := [names[at] for at, each in treatments.items() if each.knee is not None]:
        tails = "a long tail, so it is" if len(compressed) == 1 else "long tails, so they are"
        notes.append(
            f"{listed(compressed, _MOST_NAMED)} {'has' if len(compressed) == 1 else 'have'} "
            f"{tails} compared on a logarithmic scale. The averages shown are of your own numbers."
        )
    if any(each.is_capped for each in treatments.values()):
        notes.append(_note_on_wild_values(table, measures, scaling, names))
    if damped := [names[at] for at, each in treatments.items() if each.damping > 1]:
        notes.append(
            f"Nearly every row has the same value in {listed(damped, _MOST_NAMED)}, so the few "
            "that differ count for less than they would as z-scores."
        )
    notes[-1] += " Use scale=standard for plain z-scores."
    return notes


def _note_on_wild_values(
    table: Table, measures: Measures, scaling: Scaling, names: list[str]
) -> str:
    is_wild = scaling.wild_cells(measures.values)
    rows = np.arange(len(table))[measures.rows]
    capped = np.flatnonzero(is_wild.any(axis=0))
    places = []
    for at in capped[:_MOST_NAMED]:
        wild = rows[is_wild[:, at]]
        numbers = listed([str(table.row_number(row)) for row in wild[:4]], 4, len(wild))
        places.append(f"{names[at]} ({'row' if len(wild) == 1 else 'rows'} {numbers})")
    where, count = listed(places, _MOST_NAMED, len(capped)), int(is_wild.sum())
    if count == 1:
        return (
            f"1 value lies far from all the others, in {where}. It counts as the nearest usual "
            "value, and its row is flagged as an outlier."
        )
    return (
        f"{counted(count, 'value')} lie far from all the others, in {where}. Each counts as the "
        "nearest usual value, and its row is flagged as an outlier."
    )
