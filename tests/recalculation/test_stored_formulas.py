"""Formulas are stored as Excel itself would store them."""

import openpyxl
import pytest
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table

import xl_kmeans as xk
from tests.recalculation.test_calculate import book_with, cell_xml, with_formulas
from tests.support.packages import new_faults, parts
from xl_kmeans.recalculation.references import as_excel_stores

ONE_CELL = "=KMEANS_PREDICT(C2:D2,People,3)"


@pytest.mark.parametrize("formula", [ONE_CELL, "=KMEANS_ASSIGN(People,-1)"])
def test_one_cell_and_an_error_are_marked_as_dynamic(tmp_path, formula):
    source = book_with(tmp_path, {"F2": formula})
    output = xk.calculate(source).output
    cell = cell_xml(output, "F2")
    assert (cell.get("cm"), cell[0].attrib) == ("1", {"t": "array", "ref": "F2"})
    assert "xl/metadata.xml" in parts(output)
    assert new_faults(output, source) == []


def test_a_result_that_is_stored_already_is_marked_too(tmp_path):
    formula = "=KMEANS_PREDICT(C2:D2,A1:D31,3)"
    done = with_formulas(tmp_path, lambda sheet: sheet.write_formula("H2", formula, None, 1))
    assert cell_xml(done.output, "H2").get("cm") == "1"


def test_no_array_is_put_in_a_table_or_a_merged_cell(tmp_path):
    def add(book):
        book["Data"].add_table(Table(displayName="T", ref="A1:E31"))
        book["Data"].merge_cells("G2:H2")

    done = xk.calculate(book_with(tmp_path, {"E1": "e", "E2": ONE_CELL, "G2": ONE_CELL}, add))
    assert list(done.results.values()) == ["E2", "G2"]
    assert [cell_xml(done.output, address)[0].attrib for address in ("E2", "G2")] == [{}, {}]
    assert "xl/metadata.xml" not in parts(done.output)


@pytest.mark.parametrize(
    "anchor",
    ["A1", "$AB$12", "Data!A1", "'It''s Q1#'!A1", "[1]Data!A1", "Points2024", "Données!B2"],
)
def test_a_spill_reference_is_respelled(anchor):
    stored = f'F(1,_xlfn.ANCHORARRAY({anchor}))&"#"'
    for typed in (f'F(1,{anchor}#)&"#"', stored.replace("_xlfn.", ""), stored):
        assert as_excel_stores(typed) == stored


@pytest.mark.parametrize(
    "formula",
    [
        '"A1#"&"ANCHORARRAY("',
        "'Q1# sales'!A1",
        "T[[#This Row],[Q1#]]&T[Q1'#]",
        "IF(A1=#N/A,Data!#REF!,#DIV/0!)",
    ],
)
def test_no_other_hash_is(formula):
    assert as_excel_stores(formula) == formula


def test_no_spill_reference_is_left_as_typed(tmp_path):
    def add(book):
        book.defined_names["Points"] = DefinedName("Points", attr_text="Data!$K$1#")

    entries = {
        "K1": "=KMEANS_SAMPLE(9)",
        "F1": '=KMEANS_ASSIGN(K1#,IF(1<2,2,"A1#"&""))',
        "G1": "=KMEANS_ASSIGN(ANCHORARRAY(K1),2)",
        "H1": "=KMEANS_ASSIGN(Points,2)",
        "I1": "=KMEANS_ASSIGN(K1#,2)",
        "I5": "in the way",
        "P1": "=KMEANS_ASSIGN(SORT(K1#),2)",
        "Q1": "=SUM(F1#)",
    }
    source = book_with(tmp_path, entries, add)
    done = xk.calculate(source)
    assert list(done.problems) == ["'Data'!I1", "'Data'!P1"]
    assert [fault for fault in new_faults(done.output) if "spill" in fault] == []
    assert cell_xml(done.output, "F1")[0].text == (
        'KMEANS_ASSIGN(_xlfn.ANCHORARRAY(K1),IF(1<2,2,"A1#"&""))'
    )
    names = openpyxl.load_workbook(done.output).defined_names
    assert names["Points"].attr_text == "_xlfn.ANCHORARRAY(Data!$K$1)"
    assert xk.calculate(done.output).results == done.results
