# Generated from the declarations by `python -m pathsieve.generate nextflow`.
name: pathsieve_enrich
description: "Find the few gene sets that together explain the selected genes (MGSA)."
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
        "background": "The genes that could have been selected: all that were left when the outcome was first used, or only those that passed every filter. [default: eligible]"
        "min_size": "Fewest background genes in a set. By default as in `pathway-map`."
        "max_size": "Most background genes in a set. By default as in `pathway-map`."
        "sweeps": "The most passes over all sets in each of the 8 chains, which stop once every posterior is precise. By default from 20,000 for a few sets down to 1,000 for all of GO."
  - files:
      type: file
      description: "The files that these options name: gene_sets."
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
