"""Clusters a table with each setting of a sweep, measures each result, and picks the best."""

import math
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from xl_kmeans.analysis.choosing.evidence import Partition
from xl_kmeans.analysis.choosing.measures import FOR_TUNING, SILHOUETTE
from xl_kmeans.analysis.choosing.sample import Sample, silhouette_and_dunn
from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.fitting import fit_space, result_class
from xl_kmeans.analysis.measuring.space import Space, space_of
from xl_kmeans.analysis.methods.fuzzy import XIE_BENI
from xl_kmeans.analysis.result import Overview, Result, Sheet, file_of, records
from xl_kmeans.engine.randomness import Branch, new_stream
from xl_kmeans.errors import InputError
from xl_kmeans.progress import announce, silenced
from xl_kmeans.settings.sweeps import SWEPT, Run, Sweep, varied
from xl_kmeans.sheet_names import Report
from xl_kmeans.tables.scope import in_scope
from xl_kmeans.tables.table import Table
from xl_kmeans.wording import counted, listed

if TYPE_CHECKING:
    import pandas as pd

_MOST_PAIRED = 5_000
_MOST_TOPOGRAPHIC, _ROWS_A_UNIT = 0.15, 5
_RAND, _PURITY = "Adjusted Rand", "Purity"
_QUANTISATION, _TOPOGRAPHIC = "Quantisation error", "Topographic error"


class Tuned(Result):
    def __init__(self, table: Table, sweep: Sweep) -> None:
        self._table, self.is_text = in_scope(table, sweep.runs[0].settings), sweep.reads_text
        self._spaces: dict[Any, Space] = {}
        self._documents: Any = None
        widest = max(sweep.runs, key=lambda run: run.value("dimensions") or run.settings.k or 0)
        self.space = self._space_for(widest.settings)
        """Where every run's silhouette is measured, since fewer dimensions would flatter it."""
        stream = new_stream(widest.settings.seed, Branch.TUNING)
        self._sample = Sample.of(self.space).thinned(_MOST_PAIRED, stream)
        self._notes = list(self.space.notes)
        self.runs: list[Run] = []
        self.indices: list[dict[str, float]] = []
        self._is_sound: list[bool] = []
        self._counts: list[int] = []
        faults = []
        for number, run in enumerate(sweep.runs):
            announce("Trying each setting", number / len(sweep.runs))
            try:
                with silenced():
                    self._add(run, self._fit(run))
            except InputError as fault:
                faults.append(fault)
        if not self.runs:
            raise faults[0]
        if faults:
            self.notes.append(f"Left out {counted(len(faults), 'run')} that failed. {faults[0]}")
        if self._sample.rows < len(self.space.measures.values):
            self.notes.append(f"The indices use a seeded sample of {self._sample.rows:,} rows.")
        self.varied = varied(self.runs) or ["k"]
        self.best_place, self.deciding_index, self._why = self._pick()
        self.fit = self._fit(self.runs[self.best_place])
        """The result with the best settings."""

    def __repr__(self) -> str:
        return f"<Tuned: {self.best}>"

    @property
    def best(self) -> dict[str, Any]:
        values = {name: self.runs[self.best_place].value(name) for name in SWEPT}
        return {name: value for name, value in values.items() if value is not None}

    @property
    def reason(self) -> str:
        shown = [f"{each[self.deciding_index]:.3g}" for each in self.indices]
        labels = [run.described(self.varied) for run in self.runs]
        best = self.best_place
        reason = (
            f"Of {counted(len(self.runs), 'run')}, the best is {labels[best] or 'the first'}. "
            f"It has {self._why} ({shown[best]})."
        )
        tied = [
            labels[at]
            for at, score in enumerate(shown)
            if at != best and score == shown[best] and self._is_sound[at]
        ]
        return f"{reason} To three digits, it ties with {listed(tied, 3)}." if tied else reason

    @property
    def index_names(self) -> list[str]:
        """The names of the indices, starting with the one that decides."""
        return list(
            dict.fromkeys([self.deciding_index, *(name for each in self.indices for name in each)])
        )

    @property
    def columns(self) -> dict[str, list[Any]]:
        columns = {name: [run.value(name) for run in self.runs] for name in self.varied}
        for name in self.index_names:
            columns[name] = [each.get(name, math.nan) for each in self.indices]
        columns["Verdict"] = ["" if is_sound else "Collapsed" for is_sound in self._is_sound]
        columns["Verdict"][self.best_place] = "Best"
        return columns

    @property
    def table(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.columns)

    @property
    def finding(self) -> str:
        return self.reason

    @property
    def notes(self) -> list[str]:
        return self._notes

    def sheet_list(self) -> list[Sheet]:
        return [Sheet(Report.TUNING, self)]

    def to_dict(self) -> dict[str, Any]:
        return {"best": self.best, "reason": self.reason, "table": records(self.columns)}

    def _overview(self) -> Overview:
        def shown(value: Any) -> str:
            return f"{value:.4g}" if isinstance(value, float) else str(value or "")

        names = [*self.varied, *self.index_names[:3], "Verdict"]
        return {name: list(map(shown, self.columns[name])) for name in names}

    def _files_read(self) -> list[Path | None]:
        return [file_of(self._table)]

    def _space_for(self, settings: Any) -> Space:
        """Return the space of a run. Only the latest is kept, for the sake of memory."""
        if not self.is_text:
            self._spaces = self._spaces or {None: space_of(self._table, settings)}
            return self._spaces[None]
        # SciPy is slow to load, and only text needs it.
        from xl_kmeans.analysis.text.space import Documents, dimensions_for, text_space

        settings = settings.completed()
        self._documents = self._documents or Documents.of(self._table, settings)
        key = dimensions_for(settings), settings.reduce
        if key not in self._spaces:
            self._spaces = {key: text_space(self._documents, settings)}
        return self._spaces[key]

    def _fit(self, run: Run) -> Clustering:
        settings: Any = run.settings.completed()
        space: Any = self._space_for(settings)
        space = replace(space, notes=list(space.notes))  # each fit adds notes of its own
        if not self.is_text:
            return fit_space(space, settings, result_class(settings))
        from xl_kmeans.analysis.text.fit import fit_text_space

        return fit_text_space(space, settings)

    def _add(self, run: Run, fit: Clustering) -> None:
        sample, found = self._sample, dict(fit.comparison.scores if fit.comparison else {})
        labels = fit.labels[self.space.row_of_point[sample.places]]
        found[SILHOUETTE] = silhouette_and_dunn(sample, labels)[0]
        if run.method == "kmeans":
            partition = Partition.of(sample, labels)
            found |= {name: compute(partition) for name, compute in FOR_TUNING.items()}
        self.runs.append(run)
        self._counts.append(fit.k)
        self.indices.append(found | {each.name: each.value for each in fit.indices})
        self._is_sound.append(not getattr(fit, "has_collapsed", False))

    def _pick(self) -> tuple[int, str, str]:
        """Return the best run's place, the index that chose it, and why."""
        first, swept = self.indices[0], set(self.varied)
        allowed = self._is_sound if any(self._is_sound) else [True] * len(self.runs)
        name, sign, why = SILHOUETTE, 1, "the highest silhouette"
        if _PURITY in first:
            name, why = _PURITY, "the highest purity"
            if max(self._counts) > 1.1 * min(self._counts):  # more clusters always raise purity
                name, why = _RAND, "the best match with the known classes, by adjusted Rand"
        elif XIE_BENI in first and not swept & {"dimensions", "m"}:  # it falls as m grows
            name, sign, why = XIE_BENI, -1, "the lowest Xie-Beni index"
        elif _TOPOGRAPHIC in first and "dimensions" not in swept:
            rows = len(self.space.measures.values)
            allowed = [
                each[_TOPOGRAPHIC] <= _MOST_TOPOGRAPHIC and rows >= _ROWS_A_UNIT * count
                for each, count in zip(self.indices, self._counts, strict=True)
            ]
            name, sign = _QUANTISATION, -1
            why = (
                f"the lowest quantisation error of the maps with a topographic error of at most "
                f"{_MOST_TOPOGRAPHIC} and {_ROWS_A_UNIT} or more rows a unit"
            )
            if not any(allowed):
                allowed = [True] * len(allowed)
                name, why = _TOPOGRAPHIC, "the lowest topographic error"
        scores = np.array([sign * each[name] for each in self.indices]).round(9)
        return int(np.argmax(np.where(allowed & np.isfinite(scores), scores, -np.inf))), name, why
