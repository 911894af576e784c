"""How steadily the best recipe chose its pathways, genes and interactions."""

from pathsieve.comparison.results import selection_frequencies
from pathsieve.data.gene_names import with_symbols
from pathsieve.data.pathway_names import readable_name
from pathsieve.reporting.content import Section, Table
from pathsieve.reporting.evidence import Analysis
from pathsieve.reporting.wording import listed

_STEADY = 0.8
_MOST_CHOSEN = 1000  # a model that keeps more has made no choice to speak of


def section(analysis: Analysis) -> Section | None:
    scores, verdict = analysis.scores, analysis.verdict
    # Training sets overlap, so a model of noise also chooses the same things again.
    if scores is None or verdict is None or not verdict.predicts:
        return None
    fits = scores.results.fits
    count = ((fits["recipe"] == verdict.recipe) & (fits["error"] == "")).sum()
    chosen = selection_frequencies(scores.results)
    chosen = chosen[chosen["recipe"] == verdict.recipe]
    chosen = chosen[chosen.groupby("kind")["frequency"].transform("sum") <= _MOST_CHOSEN]
    if count < 2 or chosen.empty:
        return None
    features = "SNPs" if analysis.main.matrix.holds_genotypes else "genes"
    tallies = [
        f"{(rows['frequency'] >= _STEADY).sum() or 'none'} of {len(rows):,} "
        + (features if kind == "feature" else f"{kind}s")
        for kind, rows in chosen.groupby("kind", sort=False)
    ]
    text = (
        f"Of all that the model chose in any of its {count} splits, {listed(tallies)} came back in at least "
        f"{_STEADY:.0%} of them. That shows what the model leans on, and is no test: the splits share most "
        "of their training samples."
    )
    steady = with_symbols(chosen[chosen["frequency"] >= _STEADY], "name", analysis.main.features)
    steady = steady.assign(name=steady.get("symbol", steady["name"]).map(readable_name))
    table = Table("Chosen steadily", steady[["kind", "name", "times"]], most=300, folded=True)
    return Section("Stability", [text], tables=[table])
