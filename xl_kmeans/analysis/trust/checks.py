"""The checks on one clustering, and what they come to."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.trust.endings import Endings
from xl_kmeans.analysis.trust.stability import STABLE, Stability
from xl_kmeans.progress import announce
from xl_kmeans.wording import listed

if TYPE_CHECKING:
    import pandas as pd


class Checks:
    def __init__(self, fit: Clustering) -> None:
        self.fit, self.space = fit, fit.space

    def __repr__(self) -> str:
        return f"<Trust: {self.finding}>"

    @cached_property
    def resampled(self) -> Stability:
        announce("Clustering resamples")
        return Stability.of(self.fit.grouping)

    @cached_property
    def restarted(self) -> Endings:
        announce("Running from other starts")
        return Endings.of(self.fit.grouping)

    @property
    def finding(self) -> str:
        k, weak = self.fit.k, np.flatnonzero(self.resampled.scores < STABLE) + 1
        if k == 1:
            return "With k = 1 there are no clusters to check."
        if not len(weak):
            every = "Both" if k == 2 else f"All {k}"
            return f"{every} clusters come back when the rows are resampled."
        if len(weak) == k:
            return "No cluster comes back reliably when the rows are resampled. Try another k."
        which = f"Cluster{'s' * (len(weak) > 1)} {listed(list(map(str, weak)))}"
        return (
            f"{which} {'do' if len(weak) > 1 else 'does'} not come back reliably when the rows "
            f"are resampled; the other{'s do' if k - len(weak) > 1 else ' does'}."
        )

    @property
    def influences(self) -> list[str]:
        """Where one column, heavy skew or a few outliers decide the result."""
        return self.fit.influences

    @cached_property
    def notes(self) -> list[str]:
        samples = {
            "each resample": self.resampled.sample_size,
            "the textbook runs": self.restarted.sample_size,
        }
        used = [f"{size:,} rows for {what}" for what, size in samples.items() if size]
        sampled = [f"Seeded samples were used: {'; '.join(used)}."] * bool(used)
        return [*(note for note in self.fit.notes if note not in self.influences), *sampled]

    @property
    def stability_columns(self) -> dict[str, list[Any]]:
        return {
            "Cluster": list(range(1, self.fit.k + 1)),
            "Name": self.fit.names,
            "Rows": self.fit.sizes.tolist(),
            "Stability": self.resampled.scores.tolist(),
            "Dissolved": self.resampled.dissolved.tolist(),
            "Verdict": self.resampled.verdicts,
        }

    @property
    def ending_columns(self) -> dict[str, list[Any]]:
        endings = self.restarted.distinct
        return {
            "Ending": ["Ours" if each.is_ours else str(at) for at, each in enumerate(endings, 1)],
            "Sizes": [listed([f"{size:,}" for size in each.sizes], 15) for each in endings],
            "Runs": [each.runs for each in endings],
            self.restarted.measure: [each.total for each in endings],
            "Above ours": [each.excess for each in endings],
            "Agreement": [each.agreement for each in endings],
        }

    @property
    def stability(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.stability_columns).set_index("Cluster")

    @property
    def endings(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.ending_columns).set_index("Ending")
