# Generated from the declarations by `python -m pathsieve.generate nextflow`.
name: pathsieve_plan
description: "List the tasks of a comparison for a cluster: each recipe in each split."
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
        "comparison": "Options of `cross-validate`. [default: {}]"
        "order": "Whether the grid screens pathways before it balances the classes, or after. By default both."
        "samplers": "The grid's ways to balance classes. By default none and smote-tomek."
        "models": "The grid's models. By default ridge."
        "impute": "Options of `impute` in the grid."
        "normalize": "Options of `normalize` in the grid. It runs only if one is given."
        "prefilter": "Options of `prefilter` in the grid."
        "pathway_map": "Options of `pathway-map` in the grid."
        "ogs_screen": "Options of `ogs-screen` in the grid."
        "skat_test": "Options of `skat-test` in the grid. It runs if one is given, or there are covariates."
        "skip_skat_test": "Leave `skat-test` out of the grid."
        "resample": "Options of `resample` in the grid."
        "fit_model": "Options of `fit-model` in the grid."
  - files:
      type: file
      description: "Give `[]`."
output:
  - meta:
      type: map
      description: "`id` names the task and its output, and `seed` sets the random numbers."
  - text:
      type: file
      description: "What the tool writes."
  - versions:
      type: file
      description: "The version of pathsieve."
