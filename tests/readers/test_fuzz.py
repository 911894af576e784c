"""Whatever a file holds, it is read or refused with a message. PATHSIEVE_FUZZ sets the number of runs."""

import contextlib
import csv
import io
import os
import random
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pathsieve.errors import UserError
from pathsieve.readers.expression import Choices, read_assay
from pathsieve.readers.gene_sets import read_gene_sets
from pathsieve.readers.regions import read_regions
from pathsieve.storage import h5ad
from readers import layouts

RUNS = int(os.environ.get("PATHSIEVE_FUZZ", "25"))
PIECES = [
    *'\t\n\r,;" #!^|=:./-0e',
    "",
    "NA",
    "inf",
    "1e999",
    "9" * 30,
    "é",
    "²",
    "\x85",
    "\x0c",
    "split",
    "Total",
]
TABLE = 'sample;y;days;note\na;1;1,5;"x;y"\nb;0;2;z\nc;0;NA;\n'
REQUESTS = [
    ({"expression": layouts.SERIES_MATRIX, "platform": layouts.PLATFORM}, {"outcome": "state"}),
    ({"expression": layouts.FAMILY}, {}),
    ({"clinical": layouts.SERIES_MATRIX}, {}),
    (
        {
            "expression": layouts.CBIO_MATRIX,
            "clinical": layouts.CBIO_SAMPLES,
            "copy_number": layouts.CBIO_LONG,
        },
        {},
    ),
    (
        {"expression": layouts.FIREHOSE, "clinical": layouts.BIOTAB},
        {"outcome": "tissue", "prefer_normal": True},
    ),
    ({"expression": layouts.HTSEQ.format(1)}, {}),
    ({"expression": layouts.STAR.format(1)}, {}),
    ({"expression": layouts.GCT, "clinical": layouts.CLS, "platform": layouts.CHIP}, {"outcome": "class"}),
    ({"expression": layouts.GCT_13, "keep": "a\nf b\n"}, {}),
    ({"clinical": TABLE}, {"time": "days", "event": "y", "covariates": "note"}),
    ({"expression": TABLE}, {"outcome": "y"}),
    ({"expression": "g,a,b,c\nX,1,2,3\nY,4,5,6\n", "clinical": TABLE}, {"outcome": "days"}),
    ({"expression": layouts.OLINK}, {"outcome": "arm"}),
    ({"expression": layouts.MAXQUANT, "clinical": TABLE}, {"outcome": "y", "where": "note!=z"}),
    ({"genotypes": layouts.RAW, "clinical": "f a 2 1.5\nf b 1 -9\nf c 2 3\n"}, {"outcome": "PHENO1"}),
    ({"genotypes": layouts.RAW}, {"outcome": "phenotype"}),
    ({"genotypes": layouts.VCF}, {}),
    (
        {"bim": "1 rs1 0 5 A G\n23 rs1 0 6 0 T\n", "fam": "f a 0 0 1 2\nf b a 0 2 1\n"},
        {"genotypes": b"\x6c\x1b\x01\x0b\x04", "outcome": "phenotype"},
    ),
]


def damaged(text, rng):
    for _ in range(rng.randint(1, 3)):
        parts = re.split(rng.choice([r"([\t\n ,;])", r"(\n)", r"(.)"]), text)
        start = rng.randrange(len(parts))
        stop = start + rng.choice([0, 1, 1, 2, 8, len(parts)])
        parts[start:stop] = rng.choice([[], [rng.choice(PIECES)], [rng.choice(parts)], parts[start:stop] * 2])
        text = "".join(parts)
    return text


@pytest.mark.slow
@pytest.mark.parametrize("number", range(len(REQUESTS)))
def test_damaged_files_never_crash_import(load, number):
    files, options = REQUESTS[number]
    rng = random.Random(number)
    for _ in range(RUNS):
        name = rng.choice(list(files))
        content = damaged(files[name], rng)
        try:
            data = load(**{**files, name: content}, **options)
        except UserError:
            continue
        except Exception as error:
            error.add_note(f"{name}: {content!r}")
            raise
        assert data.matrix.shape == (len(data.samples), len(data.features))
        assert data.samples.index.is_unique and data.features.index.is_unique
        assert not np.isinf(data.matrix.values).any()
        if rng.random() < 0.1:
            assert list(h5ad.read_stream(io.BytesIO(h5ad.to_bytes(data)), "").samples) == list(data.samples)


def test_damaged_files_never_crash_the_set_readers():
    rng = random.Random(0)
    for _ in range(20 * RUNS):
        content = damaged(rng.choice([layouts.GMT, layouts.GMX, layouts.REGIONS]), rng).encode()
        with contextlib.suppress(UserError):
            assert all(name and "" not in genes for name, genes in read_gene_sets(content, "").items())
        with contextlib.suppress(UserError):
            assert (read_regions(content, "").eval("end - start") >= -1).all()


NAMES = st.from_regex(r'[A-Z][a-z0-9,;|"/$= ]{0,5}_', fullmatch=True).map("q{}".format)


@settings(max_examples=4 * RUNS, derandomize=True, deadline=None, database=None)
@given(st.data(), st.sampled_from("\t,;"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC]))
def test_what_a_csv_writer_writes_is_read_back(data, delimiter, quoting):
    samples, genes = (data.draw(st.lists(NAMES, min_size=2, max_size=4, unique=True)) for _ in range(2))
    row = st.lists(st.floats(-1e300, 1e300) | st.just(np.nan), min_size=len(samples), max_size=len(samples))
    values = [data.draw(row) for _ in genes]
    stream = io.StringIO()
    rows = [["gene", *samples], *([gene, *numbers] for gene, numbers in zip(genes, values, strict=True))]
    csv.writer(stream, delimiter=delimiter, quoting=quoting).writerows(rows)
    assay, _ = read_assay(io.BytesIO(stream.getvalue().encode()), "", pytest.fail, Choices())
    assert (list(assay.samples.index), list(assay.features.index)) == (samples, genes)
    np.testing.assert_allclose(assay.values.T, values, rtol=1e-12, atol=1e-300)
