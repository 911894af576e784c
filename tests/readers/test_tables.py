"""Tables as people save them give what clean ones give, or a message that names the cause."""

import csv
import datetime
import gzip
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from pathsieve.readers import assay, table, text

VALUES = np.array([[1.5, 0.25, -3], [2.125, np.nan, 4], [7, 8.5, 1e-05], [0, 1, 2.75]])
EXPRESSION = [
    ["gene", "007", "b", "c", "d"],
    ["TP53", "1.5", "2.125", "7", "0"],
    ["NA", "0.25", "NA", "8.5", "1"],
    ["PI3K/AKT", "-3", "4", "1e-05", "2.75"],
]
CLINICAL = [
    ["sample", "tissue", "bmi", "site"],
    ["d", "normal", "NA", "left; upper"],
    ["c", "tumor", "31.25", "right"],
    ["b", "tumor", "22", "right"],
    ["007", "tumor", "20.5", "left; upper"],
]


def saved(rows, delimiter="\t", **dialect):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return stream.getvalue()


def each(rows, change):
    return [[change(cell) for cell in row] for row in rows]


def workbook(rows):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(stream)
    return stream.getvalue()


def missing_as(word):
    return lambda rows: saved([[row[0], *(word if c == "NA" else c for c in row[1:])] for row in rows])


DIALECTS = {
    "tsv": saved,
    "csv": lambda rows: saved(rows, ","),
    "gzip": lambda rows: gzip.compress(saved(rows).encode()),
    "decimal commas": lambda rows: saved(each(rows, lambda cell: cell.replace(".", ",")), ";"),
    "quoted decimal commas": lambda rows: saved(each(rows, lambda cell: cell.replace(".", ",")), ","),
    "byte-order mark": lambda rows: "\ufeff" + saved(rows, ",", quoting=csv.QUOTE_ALL),
    "crlf": lambda rows: saved(rows, lineterminator="\r\n"),
    "cr": lambda rows: saved(rows, lineterminator="\r"),
    "blank rows": lambda rows: saved([[], *rows[:2], [""] * 4, *rows[2:], [" "]], ","),
    "title": lambda rows: "Table S1, final\n\n" + saved(rows),
    "padded title": lambda rows: "Table S1,,,\n" + saved(rows, ","),
    "comments": lambda rows: "# made today\n" + saved(rows) + "# the end\n",
    "commented header": lambda rows: "#" + saved(rows),
    "sep line": lambda rows: "sep=;\n" + saved(rows, ";"),
    "spaces": lambda rows: saved(each(rows, lambda cell: f" {cell}\xa0")),
    "trailing separator": lambda rows: saved([[*row, ""] for row in rows]),
    "shifted right": lambda rows: saved([["", *row] for row in rows], ","),
    "names last": lambda rows: saved([[*row[1:], row[0]] for row in rows]),
    "total": lambda rows: saved([*rows, ["Total", *["9"] * (len(rows[0]) - 1)]]),
    "write.table": lambda rows: saved([rows[0][1:], *rows[1:]], " ", quoting=csv.QUOTE_ALL),
    "row numbers": lambda rows: saved([[number or "", *row] for number, row in enumerate(rows)], ","),
    "xlsx": lambda rows: workbook([["A title"], [], *rows]),
    **{f"missing {word!r}": missing_as(word) for word in ("", "[Not Available]", "--", "#N/A", "NaN", ".")},
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_dialect_gives_the_same_dataset(load, dialect):
    save = DIALECTS[dialect]
    data = load(expression=save(EXPRESSION), clinical=save(CLINICAL), outcome="tissue", covariates="bmi,site")
    assert list(data.samples.index) == ["007", "b", "c", "d"]
    assert list(data.features.index) == ["TP53", "NA", "PI3K/AKT"]
    np.testing.assert_array_equal(data.matrix.values, VALUES)
    np.testing.assert_array_equal(data.samples["bmi"], [20.5, 22, 31.25, np.nan])
    assert list(data.samples["site"]) == ["left; upper", "right", "right", "left; upper"]
    assert list(data.y) == [0, 0, 0, 1]


def test_orientation_follows_the_clinical_names(load):
    turned = saved(zip(*EXPRESSION, strict=True))
    for options in ({"clinical": saved(CLINICAL)}, {"orientation": "samples-in-rows"}):
        np.testing.assert_array_equal(load(expression=turned, **options).matrix.values, VALUES)
    data = load(expression=saved(EXPRESSION), clinical=saved(zip(*CLINICAL, strict=True)), outcome="tissue")
    assert list(data.y) == [0, 0, 0, 1]


def test_one_table_may_hold_outcome_and_features(load):
    data = load(expression="id,y,G1,G2\na,0,1.5,2\nb,1,3,4\nc,0,5,6\n", outcome="y")
    assert list(data.features.index) == ["G1", "G2"]
    assert list(data.y) == [0, 1, 0]


def test_line_breaks_inside_quotes_stay_in_their_cell(load):
    data = load(clinical='id,note,age\na,"one\n""two"", three",5\nb,5" tall,6\n')
    assert list(data.samples["note"]) == ['one "two", three', '5" tall']
    assert list(data.samples["age"]) == [5, 6]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("g\ta\tb\nX\t1\t2\nY\t3\toops\nZ\t5\t6\n", "line 3, column 'b': 'oops'"),
        ("g\ta\tb\nX\t1\t2\nY\t-Inf\t4\n", "line 3, column 'a': '-Inf'"),
        ("g\ta\tb\nX\t1,234\t2,345\nY\t12\t4\n", "'1,234' is not a plain"),
        ("g;a;b\nX;1,5;2,5\nY;1.234;4\n", "'1.234' is ambiguous"),
        ("g\ta\tb\nX\t1\t2\nZ\t1\t2\nY\t3", "line 4 has 2 cells where the header has 3"),
        ("g\ta\tb\nX\t1\t2\nZ\t1\t2\nY\t3\t4\t5\n", "line 4 has 4 cells"),
        ("g\ta\ta\nX\t1\t2\n", "several samples named 'a'"),
        ("g\ta\t\nX\t1\t2\n", "a sample with no name"),
        ("X\t1.5\t2\nY\t3\t4\n", "Add a header"),
        ('g,a,b\n"X,1,2\nY,3,4\n', "line 2: a quote opens"),
        ("g\ta\tb\nZoë\t1\t2\n".encode("cp1252"), "not UTF-8"),
        ("g\ta\tb\nX\t1\t2\n".encode("utf-16"), "not UTF-8"),
        (gzip.compress(b"g\ta\tb\nX\t1\t2\n", mtime=0)[:-6], "damaged gzip"),
        (b"PK\x03\x04 and no more", "not a readable .xlsx"),
        ("", "is empty"),
        ("g\ta\tb\n", "no rows"),
    ],
)
def test_faults_are_named(refusal, content, expected):
    message = refusal(expression=content)
    assert expected in message
    assert "expression.dat" in message


def test_odd_cells_read_alike_in_every_block(load, refusal, monkeypatch):
    monkeypatch.setattr(assay, "_BLOCK_CELLS", 2)
    content = "gene\ta\tb\nA\t1.5\t NA \nB\t\t\N{MINUS SIGN}2e-3\nC\t[Not Available]\t1E5\nD\t.5\t7.\n"
    expected = [[1.5, np.nan, np.nan, 0.5], [np.nan, -0.002, 1e5, 7]]
    np.testing.assert_array_equal(load(expression=content).matrix.values, expected)
    assert "line 6, column 'a': 'TRUE'" in refusal(expression=content + "E\tTRUE\tFALSE\n")


def test_a_column_of_words_is_reported(load, warned):
    data = load(expression="g\ta\tb\tc\nX\t1\tfailed\t2\nY\t3\tfailed\t4\n")
    assert list(data.samples.index) == ["a", "c"]
    assert "'b' are read as annotations" in warned(data)


@pytest.mark.parametrize(("rule", "expected"), [("mean", [2, 4]), ("sum", [4, 4]), ("first", [1, np.nan])])
def test_repeated_genes_follow_the_rule(load, warned, rule, expected):
    data = load(expression="g\ta\tb\nX\t1\tNA\nY\t9\t9\nX\t3\t4\n", duplicates=rule)
    np.testing.assert_array_equal(data.matrix.values, np.column_stack([expected, [9, 9]]))
    assert f"('X'); each takes their {rule}" in warned(data)


def test_symbol_column_is_the_users_choice(load, refusal):
    content = (
        "id\tsymbol\talias\ta\tb\nENSG00000000003.1\tTSPAN6\tT245\t1\t2\nENSG00000000005.5\t\tTEM\t3\t4\n"
    )
    assert list(load(expression=content).features.index) == ["TSPAN6", "ENSG00000000005"]
    assert list(load(expression=content, symbol_column="alias").features.index) == ["T245", "TEM"]
    assert load(expression=content, symbol_column="id").features.index[0] == "ENSG00000000003"
    assert "Did you mean 'alias'?" in refusal(expression=content, symbol_column="alais")
    assert "several rows ('X')" in refusal(expression="g\ta\tb\nX\t1\t2\nX\t3\t4\n", duplicates="error")


def test_symbols_turned_into_dates_are_named_and_never_merged(load, warned):
    names = ["1-Mar", "1-Mar", datetime.datetime(2020, 9, 2), "SEPT2", "MARCH1", "DEC1"]
    data = load(expression=workbook([["gene", "a", "b"], *([name, i, i] for i, name in enumerate(names))]))
    assert list(data.matrix.values[0]) == [0, 1, 2, 3, 4, 5]
    assert "3 gene names look like dates made by a spreadsheet: '1-Mar', '1-Mar', '2020-09-02'" in warned(
        data
    )


def test_limits_are_stated(refusal, monkeypatch):
    monkeypatch.setattr(table, "MAX_TEXT_CELLS", 10)
    assert "the limit is 10 values" in refusal(clinical=saved(CLINICAL))
    monkeypatch.setattr(text, "MAX_BYTES", 1000)
    for content in (b"1" * 2000, gzip.compress(b"1" * 2000)):
        assert "the limit for a table" in refusal(expression=content)


def test_example_equals_pandas(load, example_files):
    data = load(expression=example_files / "expression.tsv.gz")
    expected = pd.read_csv(example_files / "expression.tsv.gz", sep="\t", index_col=0).T
    assert list(data.features.index) == list(expected.columns)
    np.testing.assert_allclose(data.matrix.values, expected, rtol=1e-15)
