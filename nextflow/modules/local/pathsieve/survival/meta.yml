# Generated from the declarations by `python -m pathsieve.generate nextflow`.
name: pathsieve_survival
description: "Compare survival between groups: Kaplan-Meier curves, log-rank tests and Cox tables."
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
        "by": "Clinical columns or genes to compare survival by, each on its own. By default, the model's risk for held-out samples, in standard deviations."
        "cuts": "Where to cut numbers into groups, such as 25,30; a value on a cut goes to the upper group. Without it, curves split at the median, or by a survival model's risk groups, and the Cox model takes the number itself."
        "strata": "A clinical column or gene within whose groups everything is repeated."
        "strata_cuts": "Where to cut numeric strata. By default at the median."
        "covariates": "Clinical columns that the Cox model adjusts for, or `none`. By default those named at import. A model's risk gets its hazard ratio both alone and beside them."
        "times": "Times at which to give survival rates, in the data's unit: 730,1826 for two and five years in days. By default the rounded quartiles of follow-up."
        "time": "The column of follow-up times, if the file's outcome is something else. Name two if the times to the event and to the last contact are kept apart."
        "event": "With --time, the column that is 1 for an event and 0 for censoring."
        "event_label": "The value of --event that means an event, such as Dead."
        "drop_incomplete": "Leave out samples that lack a covariate, instead of stopping."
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
