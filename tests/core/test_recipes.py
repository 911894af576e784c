import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cohorts import make_cohort
from pathsieve import recipes
from pathsieve.errors import UserError
from pathsieve.recipes.text import pipes_in
from pathsieve.storage import h5ad
from pathsieve.testing.examples import run_pipe


def labels(text):
    return [recipes.label_of(recipe) for recipe in recipes.parse(text)]


def test_braces_multiply_words_and_whole_steps():
    assert pipes_in("a --x {1,2} | b{,c}") == [
        [["a", "--x", "1"], ["b"]],
        [["a", "--x", "1"], ["bc"]],
        [["a", "--x", "2"], ["b"]],
        [["a", "--x", "2"], ["bc"]],
    ]
    assert pipes_in("{a | b, b | {c,}} | d") == [[["a"], ["b"], ["d"]], [["b"], ["c"], ["d"]], [["b"], ["d"]]]


def test_a_pipe_may_be_pasted_from_a_script():
    pasted = "# mine\r\npathsieve impute \\\r\n  | pathsieve-prefilter --top=5 -q |\n"
    pasted += " fit-model # best\n\nfit-model --model lasso\n"
    assert labels(pasted) == [
        "impute --method median | prefilter --method correlation --top 5 | fit-model --model ridge",
        "fit-model --model lasso",
    ]


@settings(max_examples=200, derandomize=True)
@given(st.lists(st.text(), min_size=1, max_size=4))
def test_whatever_a_shell_would_quote_comes_back_unchanged(words):
    assert pipes_in(shlex.join(words)) == [[words]]


def test_nothing_in_a_recipe_is_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for text in ("impute; touch made", "impute $(touch made)", "impute > made", "touch made"):
        with pytest.raises(UserError):
            recipes.parse(text)
    assert not list(tmp_path.iterdir())


PIECES = [
    *"{},|'\"\\#\n =",
    "impute",
    "fit-model",
    "prefilter",
    "pathway-map",
    "--top",
    "--model",
    "--gene-sets",
]
PIECES += [
    "--help",
    "--version",
    "--seed",
    "-o",
    "--",
    "lasso",
    "5",
    "-1",
    "1e999",
    "\0",
    "pathsieve",
    " ",
    " ",
]


@settings(max_examples=400, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=14).map("".join))
def test_any_text_gives_recipes_or_a_message(text):
    try:
        assert all(recipes.parse(text))
    except UserError as error:
        assert str(error)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("impute | fit-model --model {ridge,lasso", "braces do not pair"),
        ("impute --method 'median", "unfinished quote"),
        ("split | fit-model", "`split` cannot be part of a recipe"),
        ("impute data.h5ad", "no input or output file"),
        ("prefilter --top {1,2,3,4}{1,2,3,4}{1,2,3,4}{1,2,3,4}{1,2,3,4}", "over 1,000 alternatives"),
        ("impute | prefilter", "must end in `fit-model`"),
        ("fit-model | impute", "cannot come after"),
        ("clump | fit-model", "clump needs genotypes"),
        ("pathifier | ogs-screen | fit-model", "ogs-screen needs gene sets"),
        ("resample --method smote | fit-model", "is for binary or multiclass outcomes"),
    ],
)
def test_a_recipe_is_checked_before_it_runs(text, message):
    with pytest.raises(UserError, match=message):
        for recipe in recipes.parse(text):
            recipes.check(recipe, make_cohort("continuous"))


def test_a_fitted_file_is_a_recipe_with_its_files_inside_and_auto_still_auto(tmp_path):
    sets = tmp_path / "my sets.gmt"
    sets.write_text("A\t\tg0\tg1\tg2\tg3\tg4\n")
    (recipe,) = recipes.parse(f"pathway-map --gene-sets '{sets}' | resample --neighbors auto | fit-model")
    h5ad.write(run_pipe(recipe, make_cohort(samples=60, features=10)), tmp_path / "fitted")
    sets.unlink()
    assert recipes.read(tmp_path / "fitted") == [recipe]
    assert "--neighbors auto" in recipes.label_of(recipe)
