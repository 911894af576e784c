# Generated from the declarations by `python -m pathsieve.generate nextflow`.
name: pathsieve_ogs_screen
description: "Select the pathways that predict the outcome."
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
        "form": "The standard screen redoes an earlier filter in each fold, and lets a pathway enter through the mean of its genes. The published one does neither: it favours small pathways, and after a filter that used the outcome it selects some even from noise. [default: standard]"
        "penalty": "The group lasso suits a signal spread over many pathways. Group MCP keeps fewer, and does better when a few hold all the signal. [default: lasso]"
        "rule": "Take the penalty with the least cross-validated loss, or the largest within one standard error of it, which keeps fewer pathways. [default: min]"
        "folds": "Folds for choosing the penalty. [default: 10]"
  - files:
      type: file
      description: "Give `[]`."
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
