# Generated from the declarations by `python -m pathsieve.generate nextflow`.
name: pathsieve_pathifier
description: "Replace the genes by one score for each pathway."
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
        "method": "curve: a sample's place, from 0 to 1, along a principal curve that starts at the reference class. mean: the mean of the pathway's standardised genes. [default: curve]"
        "reference": "The class that deregulation is measured from: a label of the outcome, COLUMN=LABEL for another clinical column, or none. It can be left out if a class has a name like normal or control, or if the outcome has no classes. auto takes such a class, or else the negative one. [with --method curve]"
        "zero": "Measure from the curve's end, as R does, or both ways from the reference class's centroid. [with --method curve; default: end]"
        "stability": "The search for noisy components to drop. fast refits coarse curves and abandons candidates that fall behind. exhaustive refits every candidate on every subsample, as R does. [with --method curve; default: fast]"
        "attempts": "Subsamples on which stability is measured. [with --method curve; default: 100]"
        "min_sd": "A floor on the reference class's SD, by which each gene is divided. auto is half the genes' median SD, and so suits any scale. R's is 0.4, for log2 microarrays. [with --method curve; default: auto]"
        "min_expression": "Raise lower values to this one. By default none is raised. R's is 4, for log2 microarrays. [with --method curve]"
        "vertices": "Most vertices in a curve. R has one for each sample. [with --method curve; default: 128]"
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
