"""What real tables and generated surveys get with k left out"""

import numpy as np

import xl_kmeans as xk
from benchmarks.common import has_shared, verdict
from tests.support.samples import survey
from tests.support.shared import SHARED

SEEDS = range(1_000, 1_100)
# It has a row for each line of an order, not for each customer.
_LEFT_OUT = "order_lines"


def _real_tables() -> None:
    paths = [path for path in sorted(SHARED.glob("tables/*.csv")) if path.stem != _LEFT_OUT]
    usable = pairs = 0
    for path in paths:
        try:
            fit = xk.kmeans(xk.read_table(path))
        except xk.InputError as fault:
            print(f"{path.stem:<18} refused: {fault}")
            continue
        smallest = fit.sizes.min() / fit.sizes.sum()
        kind = "natural groups" if fit.choice and fit.choice.is_natural else "a cut"
        print(f"{path.stem:<18} k = {fit.k:<3} smallest {smallest:>5.1%}  {kind}")
        if 2 <= fit.k <= 8 and smallest >= 0.02:
            usable += 1
        if fit.k == 2:
            pairs += 1
    target = "2 to 8 segments, none under 2% of the rows, on 95% of the tables"
    verdict(target, f"{usable} of {len(paths)}", usable >= 0.95 * len(paths))
    verdict("k = 2 on at most a third", f"{pairs} of {len(paths)}", 3 * pairs <= len(paths))


def run() -> None:
    if has_shared():
        _real_tables()
    right = np.mean([xk.choose_k(answers).segments == k for answers, k in map(survey, SEEDS)])
    verdict("the planted k on 90% of surveys", f"{right:.0%}", right >= 0.9)
