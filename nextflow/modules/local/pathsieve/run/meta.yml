# Generated from the declarations by `python -m pathsieve.generate nextflow`.
name: pathsieve_run
description: "Compare recipes, fit the best on all samples, and write a report and tables."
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
        "gene_sets": "Human gene sets that come with pathsieve (hallmark, reactome, go-bp, go-cc, go-mf), or a file of your own in GMT or GMX format. By default, the sets that the dataset has already, or else Hallmark and Reactome. [repeatable]"
        "validate": "Another study, imported with the same outcome. Models use only the features that all cohorts share, and `run` scores them in each study, aligned if it is on another scale. [repeatable]"
        "preset": "A ready recipe. The default one is used when no recipe is given; name it too, to set it beside others. The rest follow the papers: pathways and their interactions with covariates (ogs-gxe), pairs of genes (ogs-gxg), copy-number drivers, case-control genotypes (gwas), and pathway scores. [repeatable]"
        "steps": "A recipe as the text of a pipe, with braces for alternatives: 'impute | prefilter | fit-model --model {ridge,lasso}'. [repeatable]"
        "recipe": "A fitted dataset whose steps are to be repeated, or a text file of recipes. [repeatable]"
        "folds": "Number of folds; 5 unless a test fraction is given."
        "test_fraction": "Instead of folds, hold out this share in each repeat."
        "repeats": "Times to split afresh; 1 with folds and 10 with a test fraction."
        "leave_out": "For pooled studies, instead of folds: the clinical column that names each sample's study or batch. Each is held out in turn, so a model gains nothing by recognising it."
        "horizon": "For survival, the time at which each patient's chance of surviving is given, in the unit of the follow-up times. By default a round time near the median follow-up."
        "baselines": "Also score the covariates alone, plain ridge and lasso on all features, and each assay by itself."
        "scored": "Take the held-out results from these files, which the tasks of a cluster made with `fit-model` or `cross-validate --only-split`. A fit that none of them holds counts as failed. [repeatable]"
  - files:
      type: file
      description: "The files that these options name: gene_sets, validate, recipe, scored."
output:
  - meta:
      type: map
      description: "`id` names the task and its output, and `seed` sets the random numbers."
  - folder:
      type: directory
      description: "What the tool writes."
  - versions:
      type: file
      description: "The version of pathsieve."
