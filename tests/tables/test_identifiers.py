"""Headers and values decide together, both ways. The headers are model-labelled."""

import datetime as dt

import numpy as np
import pandas as pd
import pytest

import xl_kmeans as xk
from tests.support.shared import SHARED, needs_shared
from tests.tables.test_every_interface import through_each
from xl_kmeans.tables.build import as_table
from xl_kmeans.tables.planning.roles import Role, column_roles

IDENTIFIERS = """vendorid, VendorID, vendor_id, Vendor number, Vendor No., Vendor, Supplier #,
Loan number, LoanNo, Loan_ID, Pincode, PIN code, Postal Code, zipcode, ZIP5, dist_cod, PID, CID,
Acct#, AcctNo, EmpNo, CustNum, custid, STOREKEY, ProductKey, Ship to ID, Bill to zip,
Point of sale ID, Tracking number, NHS Number, Passport No, Widget no, ID number, Id_Client,
cod_cliente, Code client, Sales order no, Price ID, Rate code, Kundennr, Artikelnummer, PO, PO #,
Badge, Sort code, Routing number, ID (internal), Customer ID 2, FIPS, Serial, Ref., Case Nbr,
Unique ID, Unique Key, Total Rewards ID, Created by ID, Zip Code of residence, Cost Centre, custref,
Nº cliente, Número de factura, Codice cliente, fk_customer"""
TELEPHONES = """Phone, Phone1, Phone (home), Home phone, Telephone 2, Tel., Mobile, mobile_no, Cell,
Fax, Contact Number, cellphone, WhatsApp, Kontakt"""
MEASURES = """Units per SKU, Zip median income, Count of Order ID, Distinct customer ID, SKU count,
SKU price, Votes No, Votes Yes, No votes, No. of visits, NumOfProducts, number_credits, Paid,
Amount paid, Prepaid, Bid, Hybrid, Covid, Uric acid, Liquid, Lines of code, Sales in region,
Spend by channel, Phone bill, Phone calls, Mobile visits, Account balance, Loan, Loan amount, Claim,
Order value, Store size, Customer age, Total No., Casino, Cappuccino, Class size, Key accounts,
Room, Staff, Weight, Hockey, Outstate, Days to date, Population of zip, Phone"""


def headers(text):
    return [header.strip() for header in text.split(",")]


def role(header, values):
    beside = np.random.default_rng(0).random((2, len(values)))
    return column_roles(as_table({"a": beside[0], "b": beside[1], header: values}))[2]


@pytest.mark.parametrize("header", headers(IDENTIFIERS))
def test_identifiers(header):
    random = np.random.default_rng(1)
    issued = random.integers(100_000, 1_000_000, 60)
    for values in (issued, random.choice(issued[:12], 60), 5_001 + random.permutation(12)):
        assert role(header, values) is Role.CODE


@pytest.mark.parametrize("header", headers(TELEPHONES))
def test_telephone_numbers(header):
    assert role(header, np.random.default_rng(1).integers(2e9, 1e10, 40)) is Role.CODE


@pytest.mark.parametrize("header", headers(MEASURES))
def test_measures_whose_headers_sound_like_codes(header):
    random = np.random.default_rng(2)
    for _ in range(15):
        rows = random.integers(8, 300)
        for values in (
            random.poisson(random.uniform(1, 80), rows),
            random.integers(1_000, 10_000, rows),
            random.lognormal(8, 1, rows).round(),
        ):
            assert role(header, values) is Role.MEASURE


@pytest.mark.parametrize("header", ["Year built", "Year_Birth", "YearBuilt"])
def test_a_year_of_something_is_a_measure(header):
    assert role(header, np.random.default_rng(3).integers(1900, 2020, 60)) is Role.MEASURE


def test_large_amounts_are_not_taken_for_long_codes():
    amounts = np.random.default_rng(4).integers(1e9, 1e10, 50)
    assert role("Revenue", amounts) is role("Umsatz", amounts // 1_000 * 1_000) is Role.MEASURE


@pytest.mark.parametrize("header", ["Votes No", "Mobile users", "Phone subscribers", "Figure"])
def test_amounts_of_six_digits_are_measures(header):
    random = np.random.default_rng(5)
    for rows in random.integers(8, 2_000, 100):
        assert role(header, random.normal(250_000, 30_000, rows).round()) is Role.MEASURE


def test_numbers_that_are_close_and_never_repeat_were_handed_out():
    random = np.random.default_rng(6)
    issued = 40_100 + np.cumsum(random.integers(1, 9, 80))
    assert role("Docket", random.permutation(issued)) is Role.CODE
    # This is the worst case: a band so narrow that the values only just fail to repeat.
    narrow = [random.integers(40_100, 40_100 + 5 * n, n) for n in random.integers(20, 200, 500)]
    assert sum(role("Pressure", values) is not Role.MEASURE for values in narrow) <= 1


@needs_shared
@pytest.mark.parametrize(
    ("name", "codes"),
    [
        ("ca_schools", ["observation_number", "dist_cod"]),
        ("midwest", ["PID"]),
        ("bank_churn", ["RowNumber", "CustomerId"]),
        ("college", []),
        ("german_credit", []),
    ],
)
def test_public_tables(name, codes):
    table = xk.read_table(SHARED / "tables" / f"{name}.csv")
    roles = zip(table.names, column_roles(table), strict=True)
    assert [name for name, role in roles if role in (Role.CODE, Role.COUNTER)] == codes


HOURS = [1, 2, 9, 10, 20, 21]


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        ("Stint", lambda hours: dt.timedelta(hours=hours)),
        ("Talk time", lambda hours: dt.time(hours)),
        ("Duration", lambda hours: f"{hours}:00"),
    ],
)
def test_durations_are_measures(header, cell):
    rows = [["Name", header], *([f"p{hours}x", cell(hours)] for hours in HOURS)]
    for data in (rows, pd.DataFrame(rows[1:], columns=rows[0])):
        fit = xk.kmeans(data, 3)
        assert (24 * fit.centres[:, 0]).tolist() == pytest.approx([1.5, 9.5, 20.5])
        assert fit.profile.sentences[0].startswith(f"{header} is 1:30:00, against 10:30:00")


def test_a_header_can_say_that_times_are_minutes_and_seconds():
    for header, seconds in (("Song (mm:ss)", 225), ("Call (hh:mm:ss)", 13_500)):
        table = as_table({header: ["3:45", "1:00:00"]})
        assert (86_400 * table.numbers[:, 0]).tolist() == pytest.approx([seconds, 3_600])


def test_hours_past_a_day_are_durations_and_times_of_day_are_not(tmp_path):
    rows = [["Stint", "Time", "Calls"], *([f"{2 * h}:00:00", f"{h}:15", 5] for h in HOURS)]
    assert through_each(rows, tmp_path) == [[1, 1, 2, 2, 3, 3]] * 3
    assert xk.kmeans(rows, 3).columns == ["Stint"]
