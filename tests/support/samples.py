"""Generated tables, and files that hold them."""

import numpy as np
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
