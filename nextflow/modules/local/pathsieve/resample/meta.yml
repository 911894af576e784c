# Generated from the declarations by `python -m pathsieve.generate nextflow`.
name: pathsieve_resample
description: "Balance the classes among the training rows."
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
        "method": "How to balance the classes. [default: smote-tomek]"
        "neighbors": "Nearest neighbours to use. By default 5 for over-samplers, fewer if the minority is too small, and 3 for enn, allknn and near-miss. `auto` tries 1 to 7 and keeps the best cross-validated F1 of a random forest. [with --method adasyn, allknn, borderline-smote, enn, near-miss, smote, smote-enn, smote-tomek, svm-smote]"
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
