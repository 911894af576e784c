# Generated from the tools' declarations by `python -m pathsieve.generate stubs`.
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, Optional, Union

from anndata import AnnData
from pandas import DataFrame

from pathsieve.api.datasets import Dataset

def __getattr__(name: str) -> Callable[..., Any]: ...  # a plugin's tool

def clump(data: Dataset | AnnData, *, p1: float = 0.0001, p2: float = 0.01, r2: float = 0.5, kb: float = 250.0, seed: int = 0, threads: int | None = None) -> Dataset:
    r"""Test each SNP for association, and keep one from each block of linked hits.

    The test is adjusted for the covariates, and uses the real training samples, one from each group.
    For a binary outcome it is a score test with saddlepoint tails, which stays calibrated when cases
    are few; for many classes, the same for each against the rest; for a continuous outcome, the t-test;
    and for survival, a test of the hazard ratio. Clumps are formed as PLINK 1.9 forms them, and only
    their index SNPs stay candidates. If no SNP passes, models get the covariates alone.

    Writes the feature columns `candidate`, `p_value` and `log10_p`, and the tables `association`
    and `clumps`.

    Parameters
    ----------
    data
        A dataset.
    p1
        The largest p-value of an index SNP.
    p2
        The largest p-value at which a clumped SNP is listed. It does not change which SNPs are kept.
    r2
        The least LD with the index SNP, from haplotype frequencies, at which a SNP joins its clump.
    kb
        A clump takes SNPs that are less than this many kilobases from its index SNP.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.

    Tables
    ------
    association
        each SNP's effect on the outcome, and its p-value
    clumps
        each lead SNP, with the linked SNPs that it stands for
    """

def copy_number_score(data: Dataset | AnnData, *, effect: Literal['both', 'cis', 'trans'] = 'both', residuals: Literal['held-out', 'fitted'] = 'held-out', min_weight: float = 0.5, max_weight: float = 1.5, max_predictors: int = 2000, seed: int = 0, threads: int | None = None) -> Dataset:
    r"""Favour the genes whose expression follows copy number.

    A gene's score is the share of its variance that copy number explains in the real training samples.
    A high score lowers its L1 penalty in every lasso-like model of `tl.fit_model()`.

    Writes the feature columns `copy_number_score` and `l1_weight`, and the table `copy-number-scores`.

    Parameters
    ----------
    data
        A dataset.
    effect
        What sets a gene's weight: all copy numbers (both), its own (cis), or what the others add to its
        own (trans).
    residuals
        Judge the lasso on held-out samples or, as the paper does, on those that it was fitted to, which
        gives some genes a high score by chance.
    min_weight
        The weight of the gene with the highest score.
    max_weight
        The weight of the gene with the lowest score.
    max_predictors
        With more candidate genes than this, their copy numbers are thinned to this many that are least
        alike. A gene's own is always used.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.

    Tables
    ------
    copy-number-scores
        how strongly each gene's copy number drives expression
    """

def cross_validate(data: Dataset | AnnData, *, preset: Union[Literal['default', 'ogs-gxe', 'ogs-gxg', 'drivers', 'gwas', 'pathifier'], list[Literal['default', 'ogs-gxe', 'ogs-gxg', 'drivers', 'gwas', 'pathifier']], None] = None, steps: str | list[str] | None = None, recipe: str | Path | list[str | Path] | None = None, gene_sets: Union[str, Path, dict[str, Any], Literal['hallmark', 'reactome', 'go-bp', 'go-cc', 'go-mf'], list[Union[str, Path, dict[str, Any], Literal['hallmark', 'reactome', 'go-bp', 'go-cc', 'go-mf']]], None] = None, folds: int | None = None, test_fraction: float | None = None, repeats: int | None = None, leave_out: str | None = None, validate: str | Path | list[str | Path] | None = None, horizon: float | None = None, baselines: bool = True, only_split: int | None = None, only_baselines: bool = False, seed: int = 0, threads: int | None = None) -> Dataset:
    r"""Compare recipes by refitting each of them in every fold.

    All recipes get the same stratified, grouped splits, and first steps that they share are done once.
    A recipe that fails in a split is reported and costs nothing else. Pass the result to `tl.evaluate()`
    or `tl.report()`, which also merge the files of separate splits.

    Writes the tables `predictions`, `fits` and `selections`.

    Parameters
    ----------
    data
        The output of `tl.import_()` or `tl.simulate()`, before any step has learned from it.
    preset
        A ready recipe. The default one is used when no recipe is given; name it too, to set it beside
        others. The rest follow the papers: pathways and their interactions with covariates (ogs-gxe),
        pairs of genes (ogs-gxg), copy-number drivers, case-control genotypes (gwas), and pathway
        scores.
    steps
        A recipe as the text of a pipe, with braces for alternatives: 'impute | prefilter | fit-model
        `tl.fit_model(model='{ridge,lasso}')`'.
    recipe
        A fitted dataset whose steps are to be repeated, or a text file of recipes.
    gene_sets
        Human gene sets that come with pathsieve (hallmark, reactome, go-bp, go-cc, go-mf), or a file of
        your own in GMT or GMX format. By default, the sets that the dataset has already, or else
        Hallmark and Reactome.
    folds
        Number of folds; 5 unless a test fraction is given.
    test_fraction
        Instead of folds, hold out this share in each repeat.
    repeats
        Times to split afresh; 1 with folds and 10 with a test fraction.
    leave_out
        For pooled studies, instead of folds: the clinical column that names each sample's study or
        batch. Each is held out in turn, so a model gains nothing by recognising it.
    validate
        Another study, imported with the same outcome. Models use only the features that all cohorts
        share, and `tl.run()` scores them in each study, aligned if it is on another scale.
    horizon
        For survival, the time at which each patient's chance of surviving is given, in the unit of the
        follow-up times. By default a round time near the median follow-up.
    baselines
        Also score the covariates alone, plain ridge and lasso on all features, and each assay by
        itself.
    only_split
        Run just this split, counted from 1 over all repeats, as one task on a cluster.
    only_baselines
        Run just the baselines of these recipes.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.

    Tables
    ------
    comparison-notes
        what was decided for you, such as a normalisation
    confounding
        the batches or studies that predict the outcome by themselves
    fits
        each fit's time, size, warnings and errors
    selections
        the pathways, features and interactions that each fit used
    """

def enrich(data: Dataset | AnnData, *, gene_sets: Union[str, Path, dict[str, Any], Literal['hallmark', 'reactome', 'go-bp', 'go-cc', 'go-mf'], list[Union[str, Path, dict[str, Any], Literal['hallmark', 'reactome', 'go-bp', 'go-cc', 'go-mf']]], None] = None, background: Literal['eligible', 'candidates'] = 'eligible', min_size: int | None = None, max_size: int | None = None, sweeps: int | None = None, seed: int = 0, threads: int | None = None) -> Dataset:
    r"""Find the few gene sets that together explain the selected genes (MGSA).

    Each set gets the posterior probability that it is active. Sets compete for the genes, so of
    several that overlap only the best is credited. A posterior above 0.5 is the usual call.

    Writes the table `enrichment`, for `tl.export()` and `tl.report()`.

    Parameters
    ----------
    data
        A dataset.
    gene_sets
        Human gene sets that come with pathsieve (hallmark, reactome, go-bp, go-cc, go-mf), or a file of
        your own in GMT or GMX format. By default, the sets that the dataset has already, or else
        Hallmark and Reactome.
    background
        The genes that could have been selected: all that were left when the outcome was first used, or
        only those that passed every filter.
    min_size
        Fewest background genes in a set. By default as in `tl.pathway_map()`.
    max_size
        Most background genes in a set. By default as in `tl.pathway_map()`.
    sweeps
        The most passes over all sets in each of the 8 chains, which stop once every posterior is
        precise. By default from 20,000 for a few sets down to 1,000 for all of GO.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.

    Tables
    ------
    enrichment
        the gene sets that hold more of the selected genes than chance would
    """

def evaluate(*data: Dataset | AnnData, table: Literal['metrics', 'differences', 'fits', 'selections'] = 'metrics', seed: int = 0, threads: int | None = None) -> DataFrame:
    r"""Score held-out predictions, from one file or many.

    Takes the output of `tl.fit_model()` (after `tl.split()`), `tl.cross_validate()` or `tl.predict()`. Only real samples
    that the model never saw are scored. Each metric is a mean over splits, with a 95% interval that
    allows for groups and for overlapping training sets. An undefined metric is empty, with the reason
    in `note`. For simulated data it adds how much of the truth was recovered, and how much of the
    selection is false.

    Parameters
    ----------
    data
        Outputs of `tl.cross_validate()`, `tl.predict()`, or `tl.fit_model()` after `tl.split()`.
    table
        The metrics; paired differences from the baselines and the best recipe; each fit's time, size
        and errors; or how often each pathway, feature and interaction was chosen.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.
    """

def example(*, seed: int = 0, threads: int | None = None) -> dict[str, Any]:
    r"""Write the example cohort's files to a folder.

    They are 109 endometrial samples from CPTAC: expression of 2,500 genes, copy number, a clinical
    table, and Gene Ontology cellular-component sets.

    Parameters
    ----------
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.
    """

def export(data: Dataset | AnnData, *, table: Union[str, Literal['features', 'samples', 'matrix', 'pathways', 'set-tests', 'coefficients', 'predictions', 'network']] = 'features', seed: int = 0, threads: int | None = None) -> DataFrame:
    r"""Write one table of a dataset as TSV.

    `matrix` has samples in rows. In `coefficients`, an interaction `A:B` is the product of A and B in
    their own units. `network` lists a model's interactions as edges for Cytoscape. Text that a
    spreadsheet would run as a formula gets a leading apostrophe.

    Parameters
    ----------
    data
        A dataset.
    table
        Which table. `tl.info()` lists all that a file holds.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.
    """

def expression_modules(data: Dataset | AnnData, *, correlation: float = 0.6, fdr: float = 0.05, max_modules: int = 10, seed: int = 0, threads: int | None = None) -> Dataset:
    r"""Find modules of genes that rise and fall together (EEM).

    In each gene set, the largest subset of genes near a common centre is tested against random sets.
    A module's activity is the mean of its standardised genes.

    Writes the tables `modules` and `module-activities`. The second exports as a clinical table, so
    that a module can be the outcome of another analysis.

    Parameters
    ----------
    data
        A dataset.
    correlation
        The radius: the least correlation of a gene with its module's centre.
    fdr
        The false discovery rate over all gene sets.
    max_modules
        How many of the strongest modules to keep.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.

    Tables
    ------
    modules
        the groups of genes that vary together
    module-activities
        each sample's activity in each module
    """

def fit_model(data: Dataset | AnnData, *, model: Literal['adaptive-lasso', 'blend', 'elastic-net', 'extra-trees', 'generalized-ridge', 'gradient-boosting', 'gridge-adaptive-lasso', 'knn', 'lasso', 'lda', 'lightgbm', 'logistic', 'mlp', 'random-elastic-net', 'random-forest', 'random-lasso', 'ridge', 'sieve', 'svm'] = 'ridge', threshold: Union[float, Literal['prevalence', 'f1', 'balanced-accuracy']] = 'prevalence', horizon: float | None = None, inner_folds: int = 5, l1_ratio: float = 0.5, trees: int | list[int] | None = None, split_features: int | list[int] | None = None, min_leaf: int | None = None, ridge_tuning: Literal['auto', 'gcv', 'folds'] = 'auto', depth: int | list[int] | None = None, learning_rate: float = 0.1, subsample: float = 0.5, neighbors: int | list[int] | None = None, shrinkage: float | list[float] | None = None, leaves: int | list[int] | None = None, hidden_units: int | list[int] | None = None, weight_decay: float | list[float] | None = None, tune_l1_ratio: bool = False, bootstraps: int = 500, q1: int | None = None, q2: int | None = None, coefficient_cutoff: float | None = None, out_of_bag: bool = False, kernel: Literal['radial', 'linear'] = 'radial', cost: float | list[float] | None = None, gamma: float | list[float] | None = None, epsilon: float | list[float] | None = None, seed: int = 0, threads: int | None = None) -> Dataset:
    r"""Tune and fit a predictor, and predict the held-out samples.

    The model takes the covariates, the selected features and the selected interactions. It is tuned
    on inner folds in which the earlier filters, screens and samplers are done again. After
    resampling, probabilities are recalibrated on real samples. For survival, each sample gets its chance
    of surviving to the horizon, and a risk group.

    Writes the tables `predictions`, `coefficients` (or `importances`) and `tuning`. `selected` then
    marks the features that the model uses.

    Parameters
    ----------
    data
        A dataset.
    model
        The kind of predictor.
    threshold
        The probability above which a sample is called positive: a number, the training prevalence, or
        the cut with the best F1 or balanced accuracy on inner predictions.
    horizon
        For survival, the time at which each patient's chance of surviving is given, in the unit of the
        follow-up times. By default a round time near the median follow-up.
    inner_folds
        Folds for tuning and calibration.
    l1_ratio
        The lasso's share of the elastic net's penalty; the rest is ridge. With model elastic-net,
        random-elastic-net.
    trees
        Numbers of trees to try. By default 500 for forests, and 5 to 200 for boosting. With model
        extra-trees, gradient-boosting, lightgbm, random-forest.
    split_features
        Numbers of terms drawn for each split (mtry) to try. By default 1/2, 1 and 2 times the square
        root of the number of terms, or for a continuous outcome 1/12, 1/6 and 1/3 of them. With model
        extra-trees, random-forest.
    min_leaf
        The fewest rows in a leaf. By default 5, but 1 in a forest for classes. With model extra-trees,
        gradient-boosting, lightgbm, random-forest.
    ridge_tuning
        How generalized ridge chooses its penalty. gcv is the published way, for continuous outcomes; it
        overfits after a filter or screen, which folds do again. auto is gcv where that is safe. With
        model generalized-ridge.
    depth
        Depths of tree to try. By default 1 and 3. With model gradient-boosting.
    learning_rate
        The share of each tree that boosting adds. With model gradient-boosting, lightgbm.
    subsample
        The share of the rows that each tree sees. With model gradient-boosting.
    neighbors
        Numbers of neighbours to try. By default 1 to 50. With model knn.
    shrinkage
        How far to shrink the covariance, from 0 (classical LDA) to 1. By default seven values. With
        model lda.
    leaves
        Leaves a tree to try. By default 3 and 12. With model lightgbm.
    hidden_units
        Sizes of the hidden layer to try. By default 16. With model mlp.
    weight_decay
        Penalties on the squared weights to try. By default 1, 4, 16 and 64. With model mlp.
    tune_l1_ratio
        Choose the L1 ratio from 0.2, 0.5 and 0.8 instead. With model random-elastic-net.
    bootstraps
        Bootstrap fits in each of the two stages. The first gets more if terms would be drawn too
        seldom. With model random-elastic-net, random-lasso.
    q1
        Terms drawn for each fit of the first stage. Tuned by default. With model random-elastic-net,
        random-lasso.
    q2
        Terms drawn for each fit of the second stage. Tuned by default. With model random-elastic-net,
        random-lasso.
    coefficient_cutoff
        Drop terms whose mean coefficient for each SD is at most this. By default 1/n, for a continuous
        outcome times the inner folds' root mean squared error. With model random-elastic-net, random-
        lasso.
    out_of_bag
        Tune the forest by out-of-bag error on the real rows. Inner folds still calibrate it. With model
        random-forest.
    kernel
        The SVM's kernel. A radial model is made of patients' rows; a linear one has coefficients. With
        model svm.
    cost
        Costs to try. By default 0.1, 1, 10 and 100; for the linear kernel, these and 0.01, over the
        number of terms. With model svm.
    gamma
        Values of the radial kernel's gamma to try. By default 1/16 to 4, over the number of terms. With
        model svm.
    epsilon
        Sizes of error that regression ignores, in SDs of the outcome. By default 0.1 and 0.5. With
        model svm.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.

    Tables
    ------
    predictions
        the observed and predicted outcome of each sample that `tl.split()` held out
    coefficients
        a linear model's equation: the effect of each term
    importances
        how much a model that is not linear uses each term
    tuning
        the settings that were tried, with their inner losses
    network
        the model's interactions, as edges for Cytoscape
    """

def import_(*, expression: str | Path | list[str | Path] | None = None, genotypes: str | Path | list[str | Path] | None = None, assay: str | Path | list[str | Path] | None = None, copy_number: str | Path | None = None, clinical: str | Path | list[str | Path] | None = None, outcome: str | None = None, positive: str | None = None, time: str | list[str] | None = None, event: str | None = None, covariates: str | list[str] | None = None, group: str | None = None, where: str | list[str] | None = None, platform: str | Path | None = None, symbol_column: str | None = None, duplicates: Literal['mean', 'sum', 'first', 'error'] = 'mean', orientation: Literal['auto', 'genes-in-rows', 'samples-in-rows'] = 'auto', sample_column: str | None = None, outcome_type: Literal['auto', 'binary', 'multiclass', 'continuous'] = 'auto', categorical: str | list[str] | None = None, missing: str | list[str] | None = None, not_missing: float | list[float] | None = None, measure: str | None = None, layer: str | None = None, encoding: str = 'utf-8', clinical_encoding: str | None = None, keep: str | Path | None = None, prefer_normal: bool = False, bim: str | Path | list[str | Path] | None = None, fam: str | Path | None = None, variant_names: Literal['id', 'position'] = 'id', autosomes: int | None = None, keep_failed_variants: bool = False, seed: int = 0, threads: int | None = None) -> Dataset:
    r"""Turn expression, genotype and clinical files into a dataset.

    Files are taken as the portals give them, gzipped or not, and are told apart by content. Samples are
    matched to the clinical table by name or TCGA barcode; those with no outcome are dropped. Whatever is
    dropped, merged or renamed is counted in a warning. Samples of one person are kept in one fold, and a
    survival outcome takes one tumour sample for each patient.

    Parameters
    ----------
    expression
        Expression values: a table, workbook, h5ad, GCT, GEO series matrix or SOFT file, or a GDC
        archive. Several files, such as salmon's or STAR's for each sample, are put together as more
        samples; they must be on one scale.
    genotypes
        Genotypes, in place of expression: PLINK .bed, .pgen or .raw, VCF or BCF; calls or imputed
        dosages. Several files, such as one for each chromosome, are put together as more variants.
    assay
        Another kind of measurement of the same samples to predict from, as NAME=FILE:
        protein=protein.tsv. A sample that lacks it stays, with gaps that `tl.impute()` fills.
    copy_number
        Copy number by gene, for `tl.copy_number_score()`. To predict from it, give it to `assay`.
    clinical
        What is known of the samples or patients: a table, workbook, CLS or GEO file.
    outcome
        The column to predict. Without an outcome, the file is for `tl.predict()`.
    positive
        The class to detect, by default the rarer of two. Of more than two, it is set against the rest;
        leave it out to tell all classes apart. With `event`, the label of an event.
    time
        The column of follow-up times, for a survival outcome. Name two if the time to the event and the
        time to the last contact are kept apart, as in days_to_death,days_to_last_follow_up.
    event
        The column that tells an event (1, yes, dead) from censoring (0, no, alive).
    covariates
        Clinical columns to use beside the features.
    group
        The column whose samples must stay in one fold. By default the patient, where a barcode, a
        column or near-identical values tell it; `none` turns that off.
    where
        Keep only the samples with this value, as COLUMN=VALUE, or without it, as COLUMN!=VALUE. Repeat
        it for more values of one column, or for more columns.
    platform
        A table from probes or ids to genes: a GEO platform, a chip file or your own.
    symbol_column
        The column of the matrix or platform that names the genes. By default one called Hugo_Symbol,
        Gene Symbol or the like.
    duplicates
        What to do with rows that name the same gene.
    orientation
        How a table lies. `auto` goes by the names that match the clinical table.
    sample_column
        The column of sample names. By default the one that matches best.
    outcome_type
        `auto` takes words as classes and measurements as continuous. A few whole numbers may be either,
        so say which.
    categorical
        Columns whose values are categories just as written, numbers too.
    missing
        More spellings of a missing clinical value, such as unknown or -9.
    not_missing
        Numbers that are real values, though they look like a code for missing, such as -9 or 999.
    measure
        Which measure to read, where a file has several for each sample: TPM, or LFQ intensity. By
        default counts, or normalised intensities.
    layer
        Which values of an h5ad file to read: X, raw or the name of a layer. By default X.
    encoding
        How the text files are encoded. Excel on Windows writes windows-1252 for 'CSV', and utf-16 for
        'Unicode Text'.
    clinical_encoding
        How the clinical tables are encoded, if not as the other files.
    keep
        Keep only the samples listed in this file, one a line.
    prefer_normal
        Of a patient with tumour and normal samples, keep only the normal.
    bim
        The .bim or .pvar file, if not beside the genotypes; one for each genotype file.
    fam
        The .fam or .psam file, if not beside the genotypes.
    variant_names
        Name variants by their ids, or as chromosome:position:allele:allele.
    autosomes
        How many autosomes the species has, such as 29 for cattle. The next four numbers then mean X, Y,
        XY and MT, as in PLINK. By default the files tell, or else 22.
    keep_failed_variants
        Keep the variants that the FILTER column marks as failed.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.

    Tables
    ------
    sample-flow
        How many samples the files held, and why some were left out.
    """

def impute(data: Dataset | AnnData, *, method: Literal['median', 'boosting'] = 'median', seed: int = 0, threads: int | None = None) -> Dataset:
    r"""Fill gaps in covariates and features.

    A missing feature value becomes that feature's training median, and a missing genotype the mean
    dosage. An assay that some samples lack altogether is filled with its means. The outcome is never
    used, and no sample is dropped.

    Parameters
    ----------
    data
        A dataset.
    method
        For covariates: the training median or commonest level, or a prediction by sparse boosting from
        the other covariates and the most variable features.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.
    """

def info(data: Dataset | AnnData, *, seed: int = 0, threads: int | None = None) -> str:
    r"""Say what a file holds, and give the pipe that made it.

    Parameters
    ----------
    data
        A dataset.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.
    """

def normalize(data: Dataset | AnnData, *, method: Literal['log2', 'tmm', 'auto', 'batch', 'cpm', 'z-score', 'min-max', 'rank', 'none'] = 'log2', pseudocount: float = 1.0, min_count: float = 10.0, min_share: float = 0.1, batch: str | None = None, check_scale: bool = True, seed: int = 0, threads: int | None = None) -> Dataset:
    r"""Put the features on another scale.

    Each assay is treated by itself: log2, tmm and cpm pass over one that does not need them, and stop
    if none does. Whatever is learned, such as TMM's reference sample or a batch's means, comes from the
    training samples and never from the outcome. Missing values stay missing.

    A batch that training never saw is corrected by its own samples if it has at least 10, and is
    otherwise left as it is.

    Parameters
    ----------
    data
        A dataset.
    method
        tmm turns raw counts into log counts per million, and log2 suits TPM and intensities; auto gives
        each assay whichever it needs. batch evens out batches or studies. z-score and min-max scale
        each feature by the training samples, and rank works within each sample. none vouches for the
        present scale.
    pseudocount
        Added before the logarithm. With method log2, auto.
    min_count
        A gene counts as expressed in a sample that has this many reads of it, at the median library's
        depth. 0 keeps every gene. With method tmm, auto.
    min_share
        Keep the genes that are expressed in this share of the training samples. Lower it if your rarest
        class is smaller. With method tmm, auto.
    batch
        The clinical column that names each sample's batch or study. With method batch.
    check_scale
        Stop if the values do not look like what the method takes, as when they are logarithms already.
        Turn it off for unlogged values that are all small, such as ratios. With method log2, tmm, cpm.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.
    """

def ogs_screen(data: Dataset | AnnData, *, form: Literal['standard', 'published'] = 'standard', penalty: Literal['lasso', 'mcp'] = 'lasso', rule: Literal['min', '1se'] = 'min', folds: int = 10, seed: int = 0, threads: int | None = None) -> Dataset:
    r"""Select the pathways that predict the outcome.

    Fits the latent overlapping group lasso (or group MCP) to the candidate features, adjusted for the
    covariates. The penalty is chosen by cross-validation on real samples, with any earlier filter or
    sampler done again in each fold. The features of the chosen pathways become `selected`. If no pathway
    improves the prediction, none is selected, and a later model uses the covariates alone. With many
    classes, each is screened against the rest, and a model gets the pathways of all.

    Writes the tables `pathways` and `selection-path`.

    Parameters
    ----------
    data
        A dataset.
    form
        The standard screen redoes an earlier filter in each fold, and lets a pathway enter through the
        mean of its genes. The published one does neither: it favours small pathways, and after a filter
        that used the outcome it selects some even from noise.
    penalty
        The group lasso suits a signal spread over many pathways. Group MCP keeps fewer, and does better
        when a few hold all the signal.
    rule
        Take the penalty with the least cross-validated loss, or the largest within one standard error
        of it, which keeps fewer pathways.
    folds
        Folds for choosing the penalty.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.

    Tables
    ------
    selection-path
        the screen's cross-validated loss at each penalty
    """

def pathifier(data: Dataset | AnnData, *, method: Literal['curve', 'mean'] = 'curve', reference: str | None = None, zero: Literal['end', 'centroid'] = 'end', stability: Literal['fast', 'exhaustive', 'off'] = 'fast', attempts: int = 100, min_sd: Union[float, Literal['auto']] = 'auto', min_expression: float | None = None, vertices: int = 128, seed: int = 0, threads: int | None = None) -> Dataset:
    r"""Replace the genes by one score for each pathway.

    Scaling, components and curves are learned from the training rows and then frozen, so a held-out
    or new sample gets the same score alone as in a batch. After a screen, only the pathways that it
    selected are scored.

    Writes the tables `pathway-scores`, `skipped-pathways` and, for curves, `pathway-curves`.

    Parameters
    ----------
    data
        A dataset.
    method
        curve: a sample's place, from 0 to 1, along a principal curve that starts at the reference
        class. mean: the mean of the pathway's standardised genes.
    reference
        The class that deregulation is measured from: a label of the outcome, COLUMN=LABEL for another
        clinical column, or none. It can be left out if a class has a name like normal or control, or if
        the outcome has no classes. auto takes such a class, or else the negative one. With method
        curve.
    zero
        Measure from the curve's end, as R does, or both ways from the reference class's centroid. With
        method curve.
    stability
        The search for noisy components to drop. fast refits coarse curves and abandons candidates that
        fall behind. exhaustive refits every candidate on every subsample, as R does. With method curve.
    attempts
        Subsamples on which stability is measured. With method curve.
    min_sd
        A floor on the reference class's SD, by which each gene is divided. auto is half the genes'
        median SD, and so suits any scale. R's is 0.4, for log2 microarrays. With method curve.
    min_expression
        Raise lower values to this one. By default none is raised. R's is 4, for log2 microarrays. With
        method curve.
    vertices
        Most vertices in a curve. R has one for each sample. With method curve.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.

    Tables
    ------
    pathway-scores
        how well each pathway's score tells the samples apart
    skipped-pathways
        the pathways that got no score, and why
    pathway-curves
        the leading pathways' curves and samples, for drawing
    """

def pathway_map(data: Dataset | AnnData, *, gene_sets: Union[str, Path, dict[str, Any], Literal['hallmark', 'reactome', 'go-bp', 'go-cc', 'go-mf'], list[Union[str, Path, dict[str, Any], Literal['hallmark', 'reactome', 'go-bp', 'go-cc', 'go-mf']]], None] = None, regions: str | Path | None = None, flank_kb: float = 0.0, min_size: int | None = None, max_size: int | None = None, unmapped: Literal['drop', 'group'] = 'drop', seed: int = 0, threads: int | None = None) -> Dataset:
    r"""Attach gene sets to the features.

    Human gene sets come with pathsieve. They, and sets from a file, match features that are named by
    current or previous symbols, Ensembl ids or Entrez ids; for other species, names must be the same on
    both sides. A pathway gathers its genes from every assay.

    Sizes count the genes that filters have left, and sets that have become identical are merged under
    all their names. A file is kept inside the dataset.

    Writes the table `pathways`.

    Parameters
    ----------
    data
        A dataset.
    gene_sets
        Human gene sets that come with pathsieve (hallmark, reactome, go-bp, go-cc, go-mf), or a file of
        your own in GMT or GMX format. By default, the sets that the dataset has already, or else
        Hallmark and Reactome.
    regions
        For genotypes, instead: gene regions in BED or PLINK's gene-list layout.
    flank_kb
        Kilobases added to each side of a region.
    min_size
        Fewest candidate features in a set; 5 by default.
    max_size
        Most candidate features in a set; 500 by default.
    unmapped
        Leave features that are in no set out of screens and tests, or make one set of them.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.

    Tables
    ------
    pathways
        each pathway's size, with its tests, probability or selection
    """

def pathway_test(data: Dataset | AnnData, *, overlap: float = 0.5, seed: int = 0, threads: int | None = None) -> Dataset:
    r"""Find the pathways and genes that differ with the outcome.

    Every test is adjusted for the covariates, and uses real training samples. In the table `pathways`,
    `p_value` asks whether a pathway's genes go up or down together, `mixed_p` whether they change in
    any direction, and `competitive_p` whether they change more than other genes do. Near-duplicate
    pathways share a `cluster`, and the best of each cluster comes first.

    The table `genes` tests each gene, and is written without gene sets too. `pathway-interactions` asks
    whether a pathway's effect depends on a covariate. With many classes, each is set against the rest.

    Nothing is selected, and a later model is not changed.

    Parameters
    ----------
    data
        A dataset.
    overlap
        A pathway joins the cluster of a stronger one if they share this much of their genes.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.

    Tables
    ------
    genes
        each gene's adjusted difference or log hazard ratio, with its p-value
    pathway-interactions
        whether a pathway's effect depends on a covariate
    """

def plan(data: Dataset | AnnData, *, comparison: str = '{}', order: Optional[Literal['screen-first', 'balance-first', 'both']] = None, samplers: Union[Literal['adasyn', 'aegan', 'allknn', 'borderline-smote', 'enn', 'near-miss', 'none', 'rus', 'smote', 'smote-enn', 'smote-tomek', 'svm-smote', 'tomek'], list[Literal['adasyn', 'aegan', 'allknn', 'borderline-smote', 'enn', 'near-miss', 'none', 'rus', 'smote', 'smote-enn', 'smote-tomek', 'svm-smote', 'tomek']], None] = None, models: Union[Literal['adaptive-lasso', 'blend', 'elastic-net', 'extra-trees', 'generalized-ridge', 'gradient-boosting', 'gridge-adaptive-lasso', 'knn', 'lasso', 'lda', 'lightgbm', 'logistic', 'mlp', 'random-elastic-net', 'random-forest', 'random-lasso', 'ridge', 'sieve', 'svm'], list[Literal['adaptive-lasso', 'blend', 'elastic-net', 'extra-trees', 'generalized-ridge', 'gradient-boosting', 'gridge-adaptive-lasso', 'knn', 'lasso', 'lda', 'lightgbm', 'logistic', 'mlp', 'random-elastic-net', 'random-forest', 'random-lasso', 'ridge', 'sieve', 'svm']], None] = None, impute: str | None = None, normalize: str | None = None, prefilter: str | None = None, pathway_map: str | None = None, ogs_screen: str | None = None, skat_test: str | None = None, skip_skat_test: bool = False, resample: str | None = None, fit_model: str | None = None, seed: int = 0, threads: int | None = None) -> str:
    r"""List the tasks of a comparison for a cluster: each recipe in each split.

    The list is JSON. Each of its `tasks` has an `id`, and `options` that replace those of the comparison
    for one job of `tl.cross_validate()`. `gather` replaces them for the last job, `tl.run(scored=...)`. Other
    commands' options are given as JSON objects, as in --options-file.

    Any option besides the comparison adds a grid of recipes: every order, sampler and model, around
    `tl.ogs_screen()`. The Nextflow pipeline runs this plan.

    Parameters
    ----------
    data
        A dataset.
    comparison
        Options of `tl.cross_validate()`.
    order
        Whether the grid screens pathways before it balances the classes, or after. By default both.
    samplers
        The grid's ways to balance classes. By default none and smote-tomek.
    models
        The grid's models. By default ridge.
    impute
        Options of `tl.impute()` in the grid.
    normalize
        Options of `tl.normalize()` in the grid. It runs only if one is given.
    prefilter
        Options of `tl.prefilter()` in the grid.
    pathway_map
        Options of `tl.pathway_map()` in the grid.
    ogs_screen
        Options of `tl.ogs_screen()` in the grid.
    skat_test
        Options of `tl.skat_test()` in the grid. It runs if one is given, or there are covariates.
    skip_skat_test
        Leave `tl.skat_test()` out of the grid.
    resample
        Options of `tl.resample()` in the grid.
    fit_model
        Options of `tl.fit_model()` in the grid.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.
    """

def predict(data: Dataset | AnnData, *, model: Dataset | AnnData | str | Path, missing: Literal['stop', 'fill'] = 'stop', align: Optional[Literal['cohort', 'none']] = None, seed: int = 0, threads: int | None = None) -> Dataset:
    r"""Apply a fitted chain to a new cohort.

    Genes are matched across symbols, Ensembl and Entrez ids, and genotypes by allele. Every step uses
    what it learned in training, so a sample gets the same prediction alone as in a cohort, unless that
    is aligned or is a new batch. It stops if the values or a covariate are plainly on another scale.
    Samples that the model was trained on are flagged, and `tl.evaluate()` leaves them out.

    Writes the table `predictions`.

    Parameters
    ----------
    data
        The new samples, as `tl.import_()` gave them.
    model
        The output of `tl.fit_model()` or `tl.share()`.
    missing
        When the cohort lacks a feature or covariate that the model needs, or has a category that
        training had not: stop, or fill in the typical training value, which weakens the predictions.
    align
        For a cohort on another scale, which by default stops the command. cohort gives each feature the
        training's mean and spread; it needs 20 samples, and assumes a like mix of cases. none takes the
        values as they are.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.
    """

def prefilter(data: Dataset | AnnData, *, method: Literal['correlation', 'kendall', 'mi', 'variance'] = 'correlation', top: int = 3000, exclude: str | list[str] | None = None, seed: int = 0, threads: int | None = None) -> Dataset:
    r"""Keep the features with the highest scores.

    Scores come from the real training samples. No column is deleted, because inner folds filter
    again; a constant feature is never kept. With a top of 0, models get the covariates alone.
    Each assay is filtered by itself. With many classes, each is scored against the rest and they take
    turns to choose, so that a rare or subtle class gets its share of the features.

    Writes the feature columns `candidate` and `filter_score`.

    Parameters
    ----------
    data
        A dataset.
    method
        How features are scored.
    top
        How many features to keep, of each assay if there are several.
    exclude
        Features never to keep, such as those that define the outcome.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.
    """

def report(*data: Dataset | AnnData, format: Optional[Literal['html', 'pdf']] = None, title: str | None = None, seed: int = 0, threads: int | None = None) -> bytes:
    r"""Write a report: the findings in plain words, then the evidence and the methods.

    Takes any datasets, and shows what they hold. For the whole story give the output of
    `tl.cross_validate()` together with a model fitted on all samples, as `tl.run()` does.

    Parameters
    ----------
    data
        Any results; best, a cross-validation together with the fitted dataset.
    format
        One offline page, or a PDF without its longest tables. By default html, or pdf for -o NAME.pdf.
    title
        A title; by default it names the outcome.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.
    """

def resample(data: Dataset | AnnData, *, method: Literal['adasyn', 'aegan', 'allknn', 'borderline-smote', 'enn', 'near-miss', 'none', 'rus', 'smote', 'smote-enn', 'smote-tomek', 'svm-smote', 'tomek'] = 'smote-tomek', neighbors: Union[int, Literal['auto'], None] = None, seed: int = 0, threads: int | None = None) -> Dataset:
    r"""Balance the classes among the training rows.

    Over-samplers add rows marked `synthetic`, each a known mix of real parents. Under-samplers mark
    rows `excluded`, which leaves them out of fitting. Held-out rows are never touched, and p-values,
    the prevalence and every score come from real rows only. Distances are Euclidean, over the
    standardised selected features and covariates. With many classes, over-samplers bring every class
    up to the largest, and under-samplers thin all but the smallest.

    Parameters
    ----------
    data
        A dataset.
    method
        How to balance the classes.
    neighbors
        Nearest neighbours to use. By default 5 for over-samplers, fewer if the minority is too small,
        and 3 for enn, allknn and near-miss. `auto` tries 1 to 7 and keeps the best cross-validated F1
        of a random forest. With method adasyn, allknn, borderline-smote, enn, near-miss, smote, smote-
        enn, smote-tomek, svm-smote.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.
    """

def run(data: Dataset | AnnData, *, gene_sets: Union[str, Path, dict[str, Any], Literal['hallmark', 'reactome', 'go-bp', 'go-cc', 'go-mf'], list[Union[str, Path, dict[str, Any], Literal['hallmark', 'reactome', 'go-bp', 'go-cc', 'go-mf']]], None] = None, validate: str | Path | list[str | Path] | None = None, preset: Union[Literal['default', 'ogs-gxe', 'ogs-gxg', 'drivers', 'gwas', 'pathifier'], list[Literal['default', 'ogs-gxe', 'ogs-gxg', 'drivers', 'gwas', 'pathifier']], None] = None, steps: str | list[str] | None = None, recipe: str | Path | list[str | Path] | None = None, folds: int | None = None, test_fraction: float | None = None, repeats: int | None = None, leave_out: str | None = None, horizon: float | None = None, baselines: bool = True, scored: str | Path | list[str | Path] | None = None, seed: int = 0, threads: int | None = None) -> dict[str, Any]:
    r"""Compare recipes, fit the best on all samples, and write a report and tables.

    With no recipe given, it tests the Hallmark and Reactome pathways and fits the blended model, after
    normalising raw counts or checking genotypes: `tl.impute()`, then `tl.pathway_map()`, then `tl.pathway_test()`, then `tl.fit_model(model='blend')`. Start with `report.html`; `model.h5ad` is for `tl.predict()`. An interrupted run resumes
    from its finished splits when it is given the same folder again.

    With `validate`, the best recipe is still chosen by the folds alone. It and the baselines are then
    scored in each other study, in `validation.tsv`.

    Parameters
    ----------
    data
        The output of `tl.import_()` or `tl.simulate()`, before any step has learned from it.
    gene_sets
        Human gene sets that come with pathsieve (hallmark, reactome, go-bp, go-cc, go-mf), or a file of
        your own in GMT or GMX format. By default, the sets that the dataset has already, or else
        Hallmark and Reactome.
    validate
        Another study, imported with the same outcome. Models use only the features that all cohorts
        share, and `tl.run()` scores them in each study, aligned if it is on another scale.
    preset
        A ready recipe. The default one is used when no recipe is given; name it too, to set it beside
        others. The rest follow the papers: pathways and their interactions with covariates (ogs-gxe),
        pairs of genes (ogs-gxg), copy-number drivers, case-control genotypes (gwas), and pathway
        scores.
    steps
        A recipe as the text of a pipe, with braces for alternatives: 'impute | prefilter | fit-model
        `tl.fit_model(model='{ridge,lasso}')`'.
    recipe
        A fitted dataset whose steps are to be repeated, or a text file of recipes.
    folds
        Number of folds; 5 unless a test fraction is given.
    test_fraction
        Instead of folds, hold out this share in each repeat.
    repeats
        Times to split afresh; 1 with folds and 10 with a test fraction.
    leave_out
        For pooled studies, instead of folds: the clinical column that names each sample's study or
        batch. Each is held out in turn, so a model gains nothing by recognising it.
    horizon
        For survival, the time at which each patient's chance of surviving is given, in the unit of the
        follow-up times. By default a round time near the median follow-up.
    baselines
        Also score the covariates alone, plain ridge and lasso on all features, and each assay by
        itself.
    scored
        Take the held-out results from these files, which the tasks of a cluster made with `tl.fit_model()`
        or `tl.cross_validate(only_split=...)`. A fit that none of them holds counts as failed.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.

    Tables
    ------
    validation
        each recipe's metrics in each validation cohort
    validation-predictions
        the predictions for the validation cohorts
    validation-cohorts
        each validation cohort's size, and whether it was aligned
    """

def share(data: Dataset | AnnData, *, seed: int = 0, threads: int | None = None) -> Dataset:
    r"""Make a copy of a fitted file that holds no patient's row, for others to `tl.predict()` with.

    The copy keeps the recipe, what each step learned, and summaries such as the coefficients and
    each feature's mean. It is refused for a model that is itself made of patients' rows, such as
    k-NN or a radial SVM.

    Parameters
    ----------
    data
        The output of `tl.fit_model()`.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.
    """

def simulate(*, design: Literal['gxe-1', 'gxe-2', 'gxg-1', 'gxg-2', 'copy-number', 'genotypes', 'survival', 'classes', 'assays', 'noise'] = 'gxe-1', samples: int | None = None, imbalance: str | None = None, strength: float = 1.0, interactions: bool = True, features: int | None = None, outcome_type: Literal['binary', 'continuous', 'survival', 'multiclass'] = 'binary', correlation: float = 0.5, driver_fraction: float = 0.1, cis_only: bool = False, spread: float | None = None, seed: int = 0, threads: int | None = None) -> Dataset:
    r"""Simulate a cohort whose truth is known.

    The file has its study design and pathways attached, so it is ready for `tl.split()` or `tl.cross_validate()`.
    Each `seed` gives a fresh replicate. The true terms are stored as the table `truth`, which no method
    reads; `tl.evaluate()` reports how many of them were recovered.

    Parameters
    ----------
    design
        gxe: a binary outcome with gene-environment interactions. gxg: a continuous one with gene-gene
        interactions. In simulation 1 pathways vary in size, and in 2 they do not. copy-number: driver
        genes that follow copy number. genotypes: a case-control study of SNPs in LD, with missing calls
        and an X chromosome. survival: years to an event that two pathways, age and stage predict.
        classes: four subtypes of unequal size, three marked by a pathway. assays: a binary outcome that
        genes and proteins predict, beside an assay of noise. noise: nothing predicts the outcome.
    samples
        Training and test samples together. By default the paper's 400, 120 for copy-number, and 1,116
        for genotypes.
    imbalance
        Class sizes, as 60:40, 70:30 or 80:20; noise and genotypes take any ratio. By default 60:40 for
        gxe-1, and otherwise 80:20. With design gxe-1, gxe-2, genotypes, noise.
    strength
        Multiplies every true coefficient. The papers' weaker variants are 0.5. With design gxe-1,
        gxe-2, gxg-1, gxg-2, copy-number, genotypes, survival, classes, assays.
    interactions
        Give the outcome its six interactions, or main effects only. With design gxe-1, gxe-2, gxg-1,
        gxg-2.
    features
        Number of genes. By default 500, but 150 for copy-number, whose paper also has 500. For
        genotypes, the number of SNPs: 3,000 by default. With design copy-number, genotypes, survival,
        classes, assays, noise.
    outcome_type
        The kind of outcome. With design noise.
    correlation
        Correlation of neighbouring genes. The paper has 0.5 and 0.9. With design copy-number.
    driver_fraction
        Share of genes that follow copy number and affect the outcome. The paper has 0.1, 0.25, 0.5.
        With design copy-number.
    cis_only
        Let each driver follow its own copy number, not the sum over all drivers that the paper prints.
        With design copy-number.
    spread
        Standard deviation of the genes' logarithms, the paper's c. By default it gives `imbalance`.
        With design gxe-1, gxe-2.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.

    Tables
    ------
    truth
        the pathways, genes and interactions that were planted
    """

def skat_test(data: Dataset | AnnData, *, interactions: Literal['gxe', 'gxg', 'none'] = 'gxe', null: Literal['main-effects', 'covariates'] = 'main-effects', weights: Literal['auto', 'flat', 'beta', 'frequency'] = 'auto', test: Literal['skat', 'burden', 'skat-o'] = 'skat', permutations: int = 100, select_on: Literal['real', 'balanced'] = 'real', iterate: bool = True, exact_sets: int = 500, seed: int = 0, threads: int | None = None) -> Dataset:
    r"""Test gene sets, or their interactions, and select those that stand out.

    Tests the pathways that a screen selected, or every set if no screen has run. Selected interaction sets
    give the model their pairs; with `interactions='none'`, the selected sets' genes become the selected
    features. Results go in the table `set-tests`.

    With `interactions='gxg'`, a set holds the pairs within a selected pathway, or between it and any other
    pathway. Only real samples are used, and the pairs that were found singly go in the table `pairs`.

    P-values come from real training samples, one from each group. A test that main effects can pass gives
    no p-values once an earlier step has chosen features by the outcome.

    Parameters
    ----------
    data
        A dataset.
    interactions
        What is tested: gxe, each set's genes times the covariates; gxg, pairs of genes; none, the genes
        themselves.
    null
        What interactions are tested against. With covariates alone, as first published, main effects
        pass for interactions, so the result is a joint test of both. With interactions gxe, gxg.
    weights
        Weights within a set: flat; beta, the Beta(1, 25) density at each term's share of the set's
        variance; frequency, that density at the minor allele frequency. auto is frequency for genotypes
        and otherwise flat.
    test
        skat suits effects in both directions, burden effects in one, and skat-o finds the best mix.
        With interactions none.
    permutations
        A set is selected if its p-value is below the median, over this many permutations, of the
        smallest p-value among the sets.
    select_on
        After `tl.resample()`, select sets on the real samples, or as published on the balanced ones, which
        passes most sets even when none has an effect. With interactions gxe, none.
    iterate
        Choose single pairs on the residuals and screen the pathways again until nothing changes; a
        whole set must then beat 95% of the permutations. Otherwise make the published single pass. With
        interactions gxg.
    exact_sets
        This many of the most promising sets get p-values, as does any that could be selected. The rest
        get a lower bound, which is far cheaper. With interactions gxg.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.

    Tables
    ------
    set-tests
        each tested set's p-value, and whether it was selected
    """

def snp_qc(data: Dataset | AnnData, *, sample_call_rate: float = 0.95, call_rate: float = 0.95, rare_call_rate: float = 0.99, maf: float = 0.01, hwe: float = 1e-06, hwe_samples: Literal['all', 'controls'] = 'all', imputation_r2: float = 0.3, heterozygosity_sd: float = 3.0, sex_check: bool = True, sex_column: str | None = None, components: int = 4, prune_r2: float = 0.2, seed: int = 0, threads: int | None = None) -> Dataset:
    r"""Filter samples and SNPs by quality, and add principal components as covariates.

    The checks run in this order: sample call rate, sex, SNP call rate, Hardy-Weinberg equilibrium,
    minor allele frequency, imputation quality, heterozygosity. Training samples that fail are removed.
    Held-out and new samples are only flagged, in the sample column `qc_failure`. A missing call then
    reads as the SNP's training mean.

    Writes the covariates `snp_pc1`, `snp_pc2` and so on; the feature columns `candidate`, `call_rate`,
    `maf`, `hwe_p` and `qc_failure`; and the tables `qc`, `removed-samples` and `components`.

    Parameters
    ----------
    data
        A dataset.
    sample_call_rate
        The least share of SNPs that a sample must have called.
    call_rate
        The least share of samples in which a SNP must be called.
    rare_call_rate
        The least call rate of a SNP with a minor allele frequency under 5%.
    maf
        The least minor allele frequency. Use 0 before set tests of rare variants.
    hwe
        SNPs with an exact Hardy-Weinberg p-value below this fail; 0 turns the test off.
    hwe_samples
        Whose genotypes enter the Hardy-Weinberg test. PLINK takes controls; that uses the outcome, so
        every inner fold must then redo this step.
    imputation_r2
        For imputed dosages, the least share of a true genotype's variance that they must have; 0 keeps
        poorly imputed SNPs too.
    heterozygosity_sd
        Samples fail if their heterozygosity is more standard deviations than this from the mean; 0
        turns the check off.
    sex_check
        Fail samples whose X chromosome shows the other sex.
    sex_column
        The clinical column with the reported sex: male and female, M and F, or 1 and 2. By default the
        sex in the .fam file.
    components
        How many principal components become covariates.
    prune_r2
        The most LD between neighbouring SNPs that the components are computed from.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.

    Tables
    ------
    qc
        how many SNPs and samples failed each check
    removed-samples
        the samples that failed, and why
    components
        the principal components that were added as covariates
    """

def split(data: Dataset | AnnData, *, test_fraction: float | None = None, folds: int | None = None, fold: int | None = None, repeat: int = 1, seed: int = 0, threads: int | None = None) -> Dataset:
    r"""Hold samples out for testing.

    The split is stratified by the outcome and keeps each group (patient) on one side. No later step
    learns from a held-out sample. It must come before any step that learns from the data.

    Writes the sample column `tl.split()`.

    Parameters
    ----------
    data
        The output of `tl.import_()` or `tl.simulate()`, before any step has learned from it.
    test_fraction
        The share of samples to hold out; 0.2 unless folds are used.
    folds
        Instead, deal the samples into this many folds.
    fold
        With folds: which one to hold out, from 1.
    repeat
        Each number gives another independent split.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.
    """

def survival(data: Dataset | AnnData, *, by: str | list[str] | None = None, cuts: Union[float, Literal['median'], list[Union[float, Literal['median']]], None] = None, strata: str | None = None, strata_cuts: Union[float, Literal['median'], list[Union[float, Literal['median']]], None] = None, covariates: str | list[str] | None = None, times: float | list[float] | None = None, time: str | list[str] | None = None, event: str | None = None, event_label: str | None = None, drop_incomplete: bool = False, seed: int = 0, threads: int | None = None) -> Dataset:
    r"""Compare survival between groups: Kaplan-Meier curves, log-rank tests and Cox tables.

    Groups come from a clinical column, a gene's expression or a model's held-out risk. A clinical
    table alone is enough. Only real samples count, and each patient once. Where a hazard ratio changes
    with time, early and late ones are given too.

    Writes the tables `survival-curves`, `survival-rates`, `log-rank`, `cox` and, if needed, `cox-periods`.

    Parameters
    ----------
    data
        A dataset.
    by
        Clinical columns or genes to compare survival by, each on its own. By default, the model's risk
        for held-out samples, in standard deviations.
    cuts
        Where to cut numbers into groups, such as 25,30; a value on a cut goes to the upper group.
        Without it, curves split at the median, or by a survival model's risk groups, and the Cox model
        takes the number itself.
    strata
        A clinical column or gene within whose groups everything is repeated.
    strata_cuts
        Where to cut numeric strata. By default at the median.
    covariates
        Clinical columns that the Cox model adjusts for, or `none`. By default those named at import. A
        model's risk gets its hazard ratio both alone and beside them.
    times
        Times at which to give survival rates, in the data's unit: 730,1826 for two and five years in
        days. By default the rounded quartiles of follow-up.
    time
        The column of follow-up times, if the file's outcome is something else. Name two if the times to
        the event and to the last contact are kept apart.
    event
        With `time`, the column that is 1 for an event and 0 for censoring.
    event_label
        The value of `event` that means an event, such as Dead.
    drop_incomplete
        Leave out samples that lack a covariate, instead of stopping.
    seed
        Seed of all randomness.
    threads
        Cores to use; by default all.

    Tables
    ------
    survival-curves
        Kaplan-Meier curves
    survival-rates
        the share surviving at set times
    log-rank
        tests of whether the groups' survival differs
    cox
        hazard ratios with their intervals, and tests that they stay the same over time
    cox-periods
        early and late hazard ratios, where they change with time
    """
