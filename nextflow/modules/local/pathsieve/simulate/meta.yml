# Generated from the declarations by `python -m pathsieve.generate nextflow`.
name: pathsieve_simulate
description: "Simulate a cohort whose truth is known."
input:
  - meta:
      type: map
      description: "`id` names the task and its output, and `seed` sets the random numbers."
  - options:
      type: map
      description: "The tool's options by name. They reach it as JSON."
      keys:
        "design": "gxe: a binary outcome with gene-environment interactions. gxg: a continuous one with gene-gene interactions. In simulation 1 pathways vary in size, and in 2 they do not. copy-number: driver genes that follow copy number. genotypes: a case-control study of SNPs in LD, with missing calls and an X chromosome. survival: years to an event that two pathways, age and stage predict. classes: four subtypes of unequal size, three marked by a pathway. assays: a binary outcome that genes and proteins predict, beside an assay of noise. noise: nothing predicts the outcome. [default: gxe-1]"
        "samples": "Training and test samples together. By default the paper's 400, 120 for copy-number, and 1,116 for genotypes."
        "imbalance": "Class sizes, as 60:40, 70:30 or 80:20; noise and genotypes take any ratio. By default 60:40 for gxe-1, and otherwise 80:20. [with --design gxe-1, gxe-2, genotypes, noise]"
        "strength": "Multiplies every true coefficient. The papers' weaker variants are 0.5. [with --design gxe-1, gxe-2, gxg-1, gxg-2, copy-number, genotypes, survival, classes, assays; default: 1.0]"
        "interactions": "Give the outcome its six interactions, or main effects only. [with --design gxe-1, gxe-2, gxg-1, gxg-2]"
        "features": "Number of genes. By default 500, but 150 for copy-number, whose paper also has 500. For genotypes, the number of SNPs: 3,000 by default. [with --design copy-number, genotypes, survival, classes, assays, noise]"
        "outcome_type": "The kind of outcome. [with --design noise; default: binary]"
        "correlation": "Correlation of neighbouring genes. The paper has 0.5 and 0.9. [with --design copy-number; default: 0.5]"
        "driver_fraction": "Share of genes that follow copy number and affect the outcome. The paper has 0.1, 0.25, 0.5. [with --design copy-number; default: 0.1]"
        "cis_only": "Let each driver follow its own copy number, not the sum over all drivers that the paper prints. [with --design copy-number]"
        "spread": "Standard deviation of the genes' logarithms, the paper's c. By default it gives --imbalance. [with --design gxe-1, gxe-2]"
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
