# Generated from the declarations by `python -m pathsieve.generate nextflow`.
name: pathsieve_pathway_map
description: "Attach gene sets to the features."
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
        "regions": "For genotypes, instead: gene regions in BED or PLINK's gene-list layout."
        "flank_kb": "Kilobases added to each side of a region. [default: 0.0]"
        "min_size": "Fewest candidate features in a set; 5 by default."
        "max_size": "Most candidate features in a set; 500 by default."
        "unmapped": "Leave features that are in no set out of screens and tests, or make one set of them. [default: drop]"
  - files:
      type: file
      description: "The files that these options name: gene_sets, regions."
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
