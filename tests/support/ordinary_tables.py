"""Seeded tables with no totals, of the kinds in which rows add up by chance."""

import numpy as np

KINDS = ("signed", "small counts", "votes", "ballots", "shares", "amounts")
_TOWNS = "York", "Leeds", "Hull", None


def ordinary_table(seed):
    """Return a header and 5 to 1,000 rows: up to two columns of words, then the measures."""
    random = np.random.default_rng(seed)
    count, width = round(5 * 200 ** random.uniform() ** 1.5), int(random.integers(1, 11))
    numbers = _numbers(KINDS[seed % len(KINDS)], count, width, random)
    words = {
        "Name": [f"p{at}x" for at in range(count)],
        "Town": [_TOWNS[at] for at in random.integers(len(_TOWNS), size=count)],
    }
    titles = [["Name"], ["Name", "Town"], ["Name"], ["Town"], []][random.integers(5)]
    rows = [[*(words[t][at] for t in titles), *row] for at, row in enumerate(numbers.tolist())]
    return [*titles, *(f"Measure {chr(97 + at)}" for at in range(width))], rows


def _numbers(kind, count, width, random):
    shape = count, width
    if kind == "signed":
        return random.integers(-2, 3, shape).astype(float)
    if kind == "small counts":
        return random.poisson(random.uniform(0.2, 4), shape).astype(float)
    if kind == "votes":  # two parties, whose members vote much alike
        line = random.integers(2, size=(2, width))[random.integers(2, size=count)]
        return np.where(random.random(shape) < 0.1, 1.0 - line, line)
    sizes = random.lognormal(0, 1.5, (count, 1))
    if kind == "ballots":
        return random.poisson(random.choice([3, 30, 3000]) * sizes, shape).astype(float)
    if kind == "amounts":
        return (100 * sizes * random.lognormal(0, 0.5, shape)).round(2)
    shares = 100 * sizes / sizes.sum()
    if random.random() < 0.5:  # one holder has exactly half
        rest = np.maximum(0.01, (50 * sizes[1:] / sizes[1:].sum()).round(2))
        rest[np.argmax(rest)] += 50 - rest.sum()
        shares = np.vstack([[50], rest])
    shares = shares.round(2)
    held = np.hstack([shares, (shares * 1_200).round()])
    return np.hstack([held, random.integers(1, 30, (count, 8))])[:, :width]


def total_of(header, rows, label=None):
    """Return a row of sums, as AutoSum makes it, with the label in the first column of words."""
    words = sum(not title.startswith("Measure") for title in header)
    sums = np.sum([row[words:] for row in rows], axis=0).round(6).tolist()
    return [label, None][:words] + sums
