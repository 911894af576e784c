# Generated from the declarations by `python -m pathsieve.generate nextflow`.
name: pathsieve_cross_validate
description: "Compare recipes by refitting each of them in every fold."
input:
  - meta:
      type: map
      description: "`id` names the task and its output, and `seed` sets the random numbers."
  - dataset:
      type: file
      description: "AnnData, as pathsieve writes it."
  - options:
      type: map
      description: "The tool's options by name. They reach it as JSON."
      keys:
        "preset": "A ready recipe. The default one is used when no recipe is given; name it too, to set it beside others. The rest follow the papers: pathways and their interactions with covariates (ogs-gxe), pairs of genes (ogs-gxg), copy-number drivers, case-control genotypes (gwas), and pathway scores. [repeatable]"
        "steps": "A recipe as the text of a pipe, with braces for alternatives: 'impute | prefilter | fit-model --model {ridge,lasso}'. [repeatable]"
        "recipe": "A fitted dataset whose steps are to be repeated, or a text file of recipes. [repeatable]"
        "gene_sets": "Human gene sets that come with pathsieve (hallmark, reactome, go-bp, go-cc, go-mf), or a file of your own in GMT or GMX format. By default, the sets that the dataset has already, or else Hallmark and Reactome. [repeatable]"
        "folds": "Number of folds; 5 unless a test fraction is given."
        "test_fraction": "Instead of folds, hold out this share in each repeat."
        "repeats": "Times to split afresh; 1 with folds and 10 with a test fraction."
        "leave_out": "For pooled studies, instead of folds: the clinical column that names each sample's study or batch. Each is held out in turn, so a model gains nothing by recognising it."
        "validate": "Another study, imported with the same outcome. Models use only the features that all cohorts share, and `run` scores them in each study, aligned if it is on another scale. [repeatable]"
        "horizon": "For survival, the time at which each patient's chance of surviving is given, in the unit of the follow-up times. By default a round time near the median follow-up."
        "baselines": "Also score the covariates alone, plain ridge and lasso on all features, and each assay by itself."
        "only_split": "Run just this split, counted from 1 over all repeats, as one task on a cluster."
        "only_baselines": "Run just the baselines of these recipes."
  - files:
      type: file
      description: "The files that these options name: recipe, gene_sets, validate."
output:
  - meta:
      type: map
      description: "`id` names the task and its output, and `seed` sets the random numbers."
  - dataset:
      type: file
      description: "What the tool writes."
  - versions:
      type: file
      description: "The version of pathsieve."
