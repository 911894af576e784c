# Generated from the declarations by `python -m pathsieve.generate nextflow`.
name: pathsieve_skat_test
description: "Test gene sets, or their interactions, and select those that stand out."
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
        "interactions": "What is tested: gxe, each set's genes times the covariates; gxg, pairs of genes; none, the genes themselves. [default: gxe]"
        "null": "What interactions are tested against. With covariates alone, as first published, main effects pass for interactions, so the result is a joint test of both. [with --interactions gxe, gxg; default: main-effects]"
        "weights": "Weights within a set: flat; beta, the Beta(1, 25) density at each term's share of the set's variance; frequency, that density at the minor allele frequency. auto is frequency for genotypes and otherwise flat. [default: auto]"
        "test": "skat suits effects in both directions, burden effects in one, and skat-o finds the best mix. [with --interactions none; default: skat]"
        "permutations": "A set is selected if its p-value is below the median, over this many permutations, of the smallest p-value among the sets. [default: 100]"
        "select_on": "After `resample`, select sets on the real samples, or as published on the balanced ones, which passes most sets even when none has an effect. [with --interactions gxe, none; default: real]"
        "iterate": "Choose single pairs on the residuals and screen the pathways again until nothing changes; a whole set must then beat 95% of the permutations. Otherwise make the published single pass. [with --interactions gxg]"
        "exact_sets": "This many of the most promising sets get p-values, as does any that could be selected. The rest get a lower bound, which is far cheaper. [with --interactions gxg; default: 500]"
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
