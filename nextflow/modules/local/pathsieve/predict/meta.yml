# Generated from the declarations by `python -m pathsieve.generate nextflow`.
name: pathsieve_predict
description: "Apply a fitted chain to a new cohort."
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
        "model": "The output of `fit-model` or `share`. [required]"
        "missing": "When the cohort lacks a feature or covariate that the model needs, or has a category that training had not: stop, or fill in the typical training value, which weakens the predictions. [default: stop]"
        "align": "For a cohort on another scale, which by default stops the command. cohort gives each feature the training's mean and spread; it needs 20 samples, and assumes a like mix of cases. none takes the values as they are."
  - files:
      type: file
      description: "The files that these options name: model."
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
