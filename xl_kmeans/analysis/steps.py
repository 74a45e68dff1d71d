"""The iterations that lead to a clustering. Each is rebuilt from its centres when asked for."""

from collections.abc import Sequence
from functools import cached_property
from typing import overload

import numpy as np

from xl_kmeans.analysis.assignment import Assignment, Integers
from xl_kmeans.analysis.measuring.space import Space
from xl_kmeans.engine.distance import nearest
from xl_kmeans.engine.machine.compiled import Floats, Indices
from xl_kmeans.engine.search.frames import frames_of
from xl_kmeans.engine.search.solution import Solution
from xl_kmeans.settings import Settings
from xl_kmeans.wording import counted


class Step(Assignment):
    """The clustering after one iteration, or after one improvement by the search."""

    def __init__(self, steps: "Steps", at: int) -> None:
        frame = steps.frames[at]
        numbers = steps.numbers[frame.successors]
        super().__init__(steps.space, frame.centres, steps.members(at), numbers, steps.are_free)
        self.iteration = at + 1
        self.is_improvement = frame.is_improvement
        self._steps = steps

    @cached_property
    def moved(self) -> int:
        """How many rows changed cluster. In the first iteration, all of them."""
        before = self._steps[self.iteration - 2].labels if self.iteration > 1 else 0
        return int((self.labels != before).sum())

    def __repr__(self) -> str:
        return f"<Step {self.iteration}: sse={self.sse:.6g}>"


class Steps(Sequence[Step]):
    """The steps of K-means. Another method describes its own in a subclass."""

    name = "Iteration"
    are_free = False
    """The centres are not the middles of their rows, so a cluster may have no rows at all."""

    def __init__(
        self, space: Space, settings: Settings, solution: Solution, numbers: Integers
    ) -> None:
        self.space, self.settings = space, settings
        self.numbers = numbers
        self.frames = frames_of(space.points, solution)
        self._answer = solution.answer
        self._start = solution.textbook.start

    def __len__(self) -> int:
        return len(self.frames)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        chosen = range(len(self))[index]
        return Step(self, chosen) if isinstance(chosen, int) else [Step(self, at) for at in chosen]

    def __repr__(self) -> str:
        return f"<{len(self)} steps>"

    @property
    def start(self) -> Floats:
        """(k, columns): the centres before the first iteration, in the user's units."""
        centres = self.space.in_user_units(self._start, self.members(0))
        return centres[np.argsort(self.numbers[self.frames[0].successors])]

    @property
    def total_name(self) -> str:
        """The name of what the method minimises."""
        return "Sum of squares" if self.settings.metric == "euclidean" else "Sum of distances"

    def total(self, step: Step) -> float:
        return step.sse if self.settings.metric == "euclidean" else step.dissimilarity

    def caption(self, step: Step) -> str:
        changed = f"{counted(step.moved, 'row')} changed cluster"
        if step.is_improvement:
            return f"the search found a better arrangement, and {changed}."
        if step.iteration == 1:
            return (
                "each row joins its nearest centre, and each centre moves to the middle of "
                "its rows."
            )
        return f"{changed}, and the centres followed." if step.moved else "no row changed cluster."

    def members(self, at: int) -> Indices:
        seen = self.frames[at].seen
        is_last = at == len(self) - 1
        return self._answer.labels if is_last or seen is None else nearest(self.space.points, seen)
