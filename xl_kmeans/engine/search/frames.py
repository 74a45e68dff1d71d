"""The steps of a solution: the textbook run, then the search's improvements."""

from dataclasses import dataclass, replace

import numpy as np

from xl_kmeans.engine.lloyd.run import lloyd
from xl_kmeans.engine.machine.compiled import Floats, Indices
from xl_kmeans.engine.points import Points
from xl_kmeans.engine.search.solution import Solution

_MOST_IMPROVEMENTS = 8


@dataclass(frozen=True, eq=False)
class Frame:
    seen: Floats | None
    """The centres that rows were assigned to, or None where the rows are those of the answer."""
    centres: Floats
    """The centres after the step."""
    successors: Indices
    """For each centre, the centre of the answer that it turns into."""
    is_improvement: bool


def frames_of(points: Points, solution: Solution) -> list[Frame]:
    """Return a frame for each step, ending at the answer. They hold only centres, to stay small."""
    answer, textbook = solution.answer, solution.textbook
    successors = np.arange(len(answer.centres), dtype=np.uint32)
    if answer is textbook:
        return [Frame(*step, successors, False) for step in textbook.path]

    frames = [Frame(None, answer.centres, successors, True)]
    same = _follow(textbook.centres, frames[0])
    if len(textbook.path) > 1 and (same[textbook.labels] == answer.labels).all():
        plain = [Frame(*step, same, False) for step in textbook.path[:-1]]
        return [*plain, replace(frames[0], is_improvement=False)]
    for seen, centres in reversed(_improvements(points, solution)):
        frames.append(Frame(seen, centres, _follow(centres, frames[-1]), True))
    successors = _follow(textbook.centres, frames[-1])
    return [Frame(*step, successors, False) for step in textbook.path] + frames[::-1]


def _improvements(points: Points, solution: Solution) -> list[tuple[Floats, Floats]]:
    """Return the steps of the search that each clearly lower the total after the textbook run."""
    reached, goal = solution.textbook.total, solution.answer.total
    clear_step = (reached - goal) / (_MOST_IMPROVEMENTS + 1)
    steps = []
    for centres in solution.trail:
        run = lloyd(points, centres, max_iter=1)
        if goal + clear_step / 2 < run.total < reached - clear_step:
            reached = run.total
            steps.append(run.path[0])
    return steps


def _follow(centres: Floats, later: Frame) -> Indices:
    """Pair centres with those of a later frame, closest first, so that each keeps its colour."""
    successors = np.empty(len(centres), np.uint32)
    if centres.shape[1] == 1:  # on a line they keep their order
        successors[np.argsort(centres[:, 0])] = later.successors[np.argsort(later.centres[:, 0])]
        return successors
    gaps = np.array([np.square(later.centres - centre).sum(axis=1) for centre in centres])
    for _ in centres:
        earlier, partner = np.unravel_index(np.argmin(gaps), gaps.shape)
        successors[earlier] = later.successors[partner]
        gaps[earlier, :] = gaps[:, partner] = np.inf
    return successors
