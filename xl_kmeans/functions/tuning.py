"""KMEANS_TUNE."""

from xl_kmeans.catalogue.tune import ANALYSIS as TUNE
from xl_kmeans.functions.arguments import rows_from
from xl_kmeans.functions.declaration import Answer, Options, notes_of, worksheet_function
from xl_kmeans.functions.fits import run_on_cells
from xl_kmeans.functions.requests import Data


@worksheet_function
def tune(data: Data, options: Options = ()) -> Answer:
    """A row for each run of a sweep, with its indices. The last column marks the best. The options
    list the values to try, as in "k=2:8; m=1.5, 2" or "text=yes; k=20; dimensions=10, 30".
    """
    tuned, _ = run_on_cells(TUNE, data, options)
    return Answer(rows_from(tuned.columns), notes_of(tuned))
