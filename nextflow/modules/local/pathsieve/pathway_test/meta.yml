# Generated from the declarations by `python -m pathsieve.generate nextflow`.
name: pathsieve_pathway_test
description: "Find the pathways and genes that differ with the outcome."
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
        "overlap": "A pathway joins the cluster of a stronger one if they share this much of their genes. [default: 0.5]"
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
