# Generated from the declarations by `python -m pathsieve.generate nextflow`.
name: pathsieve_prefilter
description: "Keep the features with the highest scores."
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
        "method": "How features are scored. [default: correlation]"
        "top": "How many features to keep, of each assay if there are several. [default: 3000]"
        "exclude": "Features never to keep, such as those that define the outcome."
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
