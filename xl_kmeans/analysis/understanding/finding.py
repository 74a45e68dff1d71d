"""A clustering in a sentence or two."""

import numpy as np

from xl_kmeans.analysis.assignment import Assignment
from xl_kmeans.wording import brief_names, counted, listed, percent

# A column is singled out only if this much more of its variance is explained than of another's.
_CLEAR_LEAD = 0.1


def finding(fit: Assignment, verdict: str) -> str:
    """Return the finding. The verdict is that on the choice of k, or empty if k was given."""
    rows = int(fit.sizes.sum())
    if fit.k == 1:
        return f"With k = 1, there is one cluster of {counted(rows, 'row')}."
    largest = int(np.argmax(fit.sizes))
    sentence = (
        f"The {rows:,} rows fall into {fit.k} clusters that explain "
        f"{percent(fit.variance_explained)} of the variance."
    )
    shares = fit.variance_explained_by_column
    best = np.argsort(-shares, kind="stable")[:2]
    leading = best[shares[best] > shares.min() + _CLEAR_LEAD].tolist()
    if leading:
        names = brief_names(fit.columns, 100)
        sentence += f" They differ most in {listed([names[at] for at in leading])}."
    if verdict:
        sentence += f" {verdict}"
    if (fit.sizes == fit.sizes[largest]).sum() == 1:
        share = percent(fit.sizes[largest] / rows)
        sentence += f" The largest is cluster {largest + 1}, with {share} of the rows."
    return sentence
