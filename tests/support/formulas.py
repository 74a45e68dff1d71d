"""Arguments that work, for each worksheet function, as the add-in's VBA passes them on."""

from tests.support.samples import HEADER, customers, tickets
from xl_kmeans.excel import udfs
from xl_kmeans.functions import FUNCTIONS

TABLE = [HEADER, *customers()]
TEXTS = [["Ticket"], *([each] for each in tickets())]
FIT = [TABLE, 3.0, "", "", "seed=2"]

# Each list ends with the options, and then the addresses of all the arguments.
ARGUMENTS = {name: [*FIT, "A1:D31;;;;;"] for name in FUNCTIONS} | {
    "KMEANS_PREDICT": [TABLE[:4], *FIT, "F1:I4;A1:D31;;;;;"],
    "KMEANS_NEAREST": [[[3.0, 4.0], [0.0, 0.0]], [[1.0, 1.0], [5.0, 6.0]], "", "", ";;;;"],
    "KMEANS_GRADE": [TABLE, "ABC", "columns=Age", "A1:D31;;;"],
    "KMEANS_CUTOFFS": [TABLE, 3.0, "columns=Age", "A1:D31;;;"],
    "KMEANS_SCORE": [TABLE[:4], udfs.KMEANS_MODEL(TABLE, 3), "", "F1:I4;;;"],
    "KMEANS_COMPARE": [[[1.0], [1.0], [2.0]], [["a"], ["b"], ["b"]], "", ";;;"],
    "KMEANS_FUZZY": [TABLE, 3.0, 1.5, "", "A1:D31;;;;"],
    "KMEANS_SOM": [TABLE, 2.0, 3.0, "training=online", "A1:D31;;;;"],
    "KMEANS_TUNE": [TABLE, "k=2:4", "A1:D31;;"],
    "KMEANS_TEXT": [TEXTS, 3.0, "", "", ";;;;"],
    "KMEANS_SIMILAR": [TEXTS, "lost parcel", 2.0, 3.0, "", "", ";;;;;;"],
    "KMEANS_TEXT_PREDICT": [TEXTS[1:4], TEXTS, 3.0, "", "", ";;;;;"],
    "KMEANS_SAMPLE": [20.0, "", 0.5, "", "", ";;;;;"],
}
