"""The checks on one clustering, and what they come to."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.grouping import Grouping
from xl_kmeans.analysis.result import Overview, Result, Sheet, attributes, cluster_overview, records
from xl_kmeans.analysis.trust.endings import Endings
from xl_kmeans.analysis.trust.stability import STABLE, Stability
from xl_kmeans.progress import announce
from xl_kmeans.sheet_names import Report
from xl_kmeans.wording import listed, plural

if TYPE_CHECKING:
    import pandas as pd


class Trust(Result):
    def __init__(self, fit: Clustering) -> None:
        self.fit, self._grouping = fit, Grouping(fit, fit.settings)

    def __repr__(self) -> str:
        return f"<Trust: {self.finding}>"

    @cached_property
    def resampled(self) -> Stability:
        announce("Clustering resamples")
        return Stability.of(self._grouping)

    @cached_property
    def restarted(self) -> Endings:
        announce("Running from other starts")
        return Endings.of(self._grouping)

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
        which = f"{plural(len(weak), 'Cluster')} {listed(list(map(str, weak)))}"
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
        notes = [note for note in self.fit.notes if note not in self.influences]
        if used := [f"{size:,} rows for {what}" for what, size in samples.items() if size]:
            notes.append(f"Seeded samples were used: {'; '.join(used)}.")
        return notes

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

    def sheet_list(self) -> list[Sheet]:
        compared = [Sheet(Report.COMPARISON, self.fit)] if self.fit.comparison else []
        return [Sheet(Report.TRUST, self), *compared]

    def to_dict(self) -> dict[str, Any]:
        fields = attributes(self.fit, "k", "labels") | {
            "stability": records(self.stability_columns),
            "endings": records(self.ending_columns),
            "influences": self.influences,
        }
        if self.fit.comparison:
            fields["comparison"] = self.fit.comparison.to_dict()
        return fields

    def _overview(self) -> Overview:
        scores = [f"{score:.2f}" for score in self.resampled.scores]
        more = {"Stability": scores, "Verdict": self.resampled.verdicts}
        return cluster_overview(self.fit.sizes, more, self.fit.names)

    def _afterword(self) -> list[str]:
        lines = ["", self.restarted.finding, *self.influences]
        if self.fit.comparison:
            lines += ["", self.fit.comparison.finding, *self.fit.comparison.notes]
        return lines

    def _files_read(self) -> list[Path | None]:
        return self.fit._files_read()
