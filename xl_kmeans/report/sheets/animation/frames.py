"""What the Animation sheet stores: a capped number of frames, for a capped number of rows."""

from dataclasses import dataclass

import numpy as np

from xl_kmeans.analysis.assignment import Integers
from xl_kmeans.analysis.projection import Projection
from xl_kmeans.tables.cells import Floats, Positions

# A spreadsheet redraws about five frames a second with this many points.
MOST_ROWS = 1_000
MOST_STEPS = 60
_OPENING_STEPS = 30


@dataclass(frozen=True, eq=False)
class Frame:
    name: str
    caption: str
    labels: Integers
    """Of the playback's rows. At the start they are 0."""
    centres: Floats
    drawn_centres: Floats
    sizes: Integers
    total: float
    """What the metric minimises, over all the rows. NaN at the start."""
    moved: float


@dataclass(frozen=True, eq=False)
class Playback:
    rows: Positions
    frames: list[Frame]
    """The start, then steps, and lastly the answer."""
    step_name: str
    total_name: str
    total_axis: str
    skips_steps: bool


def playback_of(projection: Projection) -> Playback:
    fit = projection.fit
    steps, rows = fit.steps, projection.sample(MOST_ROWS)
    caption = "The start: the centres are placed, and no row has a cluster yet."
    nothing = np.zeros(len(rows), np.int64), steps.start, steps.start, np.zeros(fit.k, np.int64)
    frames = [Frame("Start", caption, *nothing, total=np.nan, moved=np.nan)]
    iterations = sum(not frame.is_improvement for frame in steps.frames)
    for at in _kept_steps(iterations, len(steps)):
        step = steps[at]
        name = counter = f"{steps.name} {at + 1}"
        if step.is_improvement:
            name = f"Improvement {at + 1 - iterations}"
            counter += f" ({name.lower()})"
        caption = f"{counter}: {steps.caption(step)}"
        if at == len(steps) - 1:
            caption += " This is the answer."
        elif at == iterations - 1:
            caption += " Textbook K-means ends here."
        total = steps.total(step)
        centres = step.centres, projection.centres_to_draw(step)
        frames.append(
            Frame(name, caption, step.labels[rows], *centres, step.sizes, total, step.moved)
        )
    axis = steps.total_name if fit.space.is_in_own_units else f"{steps.total_name} (scaled)"
    skips_steps = len(frames) <= len(steps)
    return Playback(rows, frames, steps.name, steps.total_name, axis, skips_steps)


def _kept_steps(iterations: int, steps: int) -> list[int]:
    """Return the steps to show: the first ones, evenly spaced later ones, all improvements."""
    if steps <= MOST_STEPS:
        return list(range(steps))
    room = MOST_STEPS - _OPENING_STEPS - (steps - iterations)
    later = np.linspace(_OPENING_STEPS, iterations - 1, room).round().astype(int).tolist()
    return [*range(_OPENING_STEPS), *later, *range(iterations, steps)]
