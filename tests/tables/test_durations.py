"""Durations written as text, and what only looks like them."""

import datetime as dt

import pytest

from xl_kmeans.tables.build import as_table


@pytest.mark.parametrize(
    ("header", "cells", "minutes"),
    [
        ("Overtime", ["-1:30", "0:45", "2:00"], [-90, 45, 120]),
        ("Flexi", ["\u22121:30", "+0:45", "2:00"], [-90, 45, 120]),
        ("Call", ["1h 20m", "45m", "2h", "1m30s"], [80, 45, 120, 1.5]),
        ("Trip", ["1 hr 5 min", "45 mins", "1.5 hours"], [65, 45, 90]),
        ("Duration", ["20m", "45m", "2h"], [20, 45, 120]),
        ("Stint", ["24:10", "3:00"], [1450, 180]),
        ("Time to close", ["24:00", "3:00"], [1440, 180]),
        ("Result", [dt.timedelta(hours=3), dt.timedelta(hours=4)], [180, 240]),
    ],
)
def test_durations(header, cells, minutes):
    table = as_table({header: cells})
    assert table.holds_durations(0)
    assert (1440 * table.numbers[:, 0]).tolist() == pytest.approx(minutes)


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Shift end", ["16:00", "24:00", "25:30"]),
        ("Shift end", [dt.time(16), dt.timedelta(days=1)]),
        ("Until", ["16:00", "24:00"]),
        ("Score", ["24:10", "18:21", "30:28"]),
        ("Length", ["900 m", "1500 m"]),
        ("Age band", ["20s", "30s"]),
        ("Budget", ["5m", "1.5M"]),
        ("Hours", [7, 8, "2h"]),
        ("Remark", ["late", "ill", "20 min"]),
    ],
)
def test_other_things(header, cells):
    assert not as_table({header: cells}).holds_durations(0)
