# Generated from the declarations by `python -m pathsieve.generate nextflow`.
name: pathsieve_normalize
description: "Put the features on another scale."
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
        "method": "tmm turns raw counts into log counts per million, and log2 suits TPM and intensities; auto gives each assay whichever it needs. batch evens out batches or studies. z-score and min-max scale each feature by the training samples, and rank works within each sample. none vouches for the present scale. [default: log2]"
        "pseudocount": "Added before the logarithm. [with --method log2, auto; default: 1.0]"
        "min_count": "A gene counts as expressed in a sample that has this many reads of it, at the median library's depth. 0 keeps every gene. [with --method tmm, auto; default: 10.0]"
        "min_share": "Keep the genes that are expressed in this share of the training samples. Lower it if your rarest class is smaller. [with --method tmm, auto; default: 0.1]"
        "batch": "The clinical column that names each sample's batch or study. [with --method batch]"
        "check_scale": "Stop if the values do not look like what the method takes, as when they are logarithms already. Turn it off for unlogged values that are all small, such as ratios. [with --method log2, tmm, cpm]"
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
