"""Generated tables, and files that hold them."""

import numpy as np
import pandas as pd
import xlsxwriter

HEADER = ["Customer ID", "Region", "Age", "Income"]


def blobs(rows, columns, k, separation=4.0, seed=0):
    """Unit Gaussians around k centres whose own standard deviation is the separation."""
    random = np.random.default_rng(seed)
    centres = separation * random.normal(size=(k, columns))
    return centres[random.integers(k, size=rows)] + random.normal(size=(rows, columns))


def customers(count=30):
    """Rows under HEADER, in three clear groups. Row i belongs to cluster i % 3 + 1."""
    return [
        [
            100 + 7 * i,
            "NSEW"[i % 4],
            20 + 20 * (i % 3) + i % 5,
            (30, 90, 55)[i % 3] * 1000 + 10.5 * i,
        ]
        for i in range(count)
    ]


def customer_labels(count=30):
    return [i % 3 + 1 for i in range(count)]


def shoppers(count=200, seed=0):
    """Spend has a long tail, and the age in row 8 is a slip."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "Name": [f"Shopper {at}" for at in range(count)],
            "Region": random.choice(["N", "S", "E"], count),
            "Age": random.integers(18, 80, count),
            "Spend": random.lognormal(5, 1.2, count).round(2),
        }
    )
    frame.loc[7, "Age"] = 999
    return frame


def write_book(path, sheets, finish=None, **options):
    """sheets maps a name to rows from A1. finish(book) may add more."""
    defaults = {"strings_to_formulas": False, "default_date_format": "yyyy-mm-dd"}
    with xlsxwriter.Workbook(path, defaults | options) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
        if finish:
            finish(book)
    return path


def customer_book(path, finish=None, **options):
    return write_book(path, {"Data": [HEADER, *customers()]}, finish, **options)


def mixture(seed):
    """2 to 12 round groups of unequal sizes in 2 to 30 columns. The closest two are 5 apart."""
    random = np.random.default_rng(seed)
    k, columns = random.integers(2, 13), round(2 * 15 ** random.uniform())
    centres = np.zeros((1, columns))
    while len(centres) < k:
        step = random.normal(size=columns)
        step *= (5.001 if len(centres) == 1 else random.uniform(5, 10)) / np.linalg.norm(step)
        centre = random.choice(centres) + step
        if np.linalg.norm(centres - centre, axis=1).min() >= 5:
            centres = np.vstack([centres, centre])
    rows = np.repeat(centres, random.integers(25, 250, k), axis=0)
    return rows + random.normal(size=rows.shape), int(k)


def noise(seed):
    """Uniform for an odd seed, and otherwise one correlated Gaussian."""
    random = np.random.default_rng(seed)
    shape = round(100 * 30 ** random.uniform()), round(2 * 15 ** random.uniform())
    if seed % 2:
        return random.uniform(size=shape)
    return random.normal(size=shape) @ random.normal(size=(shape[1], shape[1]))


_TOPICS = (
    "invoice refund charged payment card billing overcharged",
    "password login account locked reset signin username",
    "parcel delivery courier late tracking lost shipping",
)


def tickets(count=45, seed=0):
    """Short texts. Text i is on topic i % 3."""
    random = np.random.default_rng(seed)
    words = (random.choice(_TOPICS[at % 3].split(), 4, replace=False) for at in range(count))
    return ["Please help, my {} and the {} is {} with {}".format(*each) for each in words]


def survey(seed):
    """8 to 12 answers from 1 to 5, by 3 to 6 segments of unequal sizes. Returns them and k."""
    random = np.random.default_rng(seed)
    k, questions, rows = random.integers(3, 7), random.integers(8, 13), random.integers(200, 1_000)
    usual = random.uniform(1, 5, (k, questions))
    shares = random.uniform(1, 3, k)
    segments = random.choice(k, rows, p=shares / shares.sum())
    answers = usual[segments] + random.normal(0, random.uniform(0.6, 1.1), (rows, questions))
    return answers.round().clip(1, 5), int(k)
