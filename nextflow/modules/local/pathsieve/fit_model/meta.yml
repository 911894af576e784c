# Generated from the declarations by `python -m pathsieve.generate nextflow`.
name: pathsieve_fit_model
description: "Tune and fit a predictor, and predict the held-out samples."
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
        "model": "The kind of predictor. [default: ridge]"
        "threshold": "The probability above which a sample is called positive: a number, the training prevalence, or the cut with the best F1 or balanced accuracy on inner predictions. [default: prevalence]"
        "horizon": "For survival, the time at which each patient's chance of surviving is given, in the unit of the follow-up times. By default a round time near the median follow-up."
        "inner_folds": "Folds for tuning and calibration. [default: 5]"
        "l1_ratio": "The lasso's share of the elastic net's penalty; the rest is ridge. [with --model elastic-net, random-elastic-net; default: 0.5]"
        "trees": "Numbers of trees to try. By default 500 for forests, and 5 to 200 for boosting. [with --model extra-trees, gradient-boosting, lightgbm, random-forest]"
        "split_features": "Numbers of terms drawn for each split (mtry) to try. By default 1/2, 1 and 2 times the square root of the number of terms, or for a continuous outcome 1/12, 1/6 and 1/3 of them. [with --model extra-trees, random-forest]"
        "min_leaf": "The fewest rows in a leaf. By default 5, but 1 in a forest for classes. [with --model extra-trees, gradient-boosting, lightgbm, random-forest]"
        "ridge_tuning": "How generalized ridge chooses its penalty. gcv is the published way, for continuous outcomes; it overfits after a filter or screen, which folds do again. auto is gcv where that is safe. [with --model generalized-ridge; default: auto]"
        "depth": "Depths of tree to try. By default 1 and 3. [with --model gradient-boosting]"
        "learning_rate": "The share of each tree that boosting adds. [with --model gradient-boosting, lightgbm; default: 0.1]"
        "subsample": "The share of the rows that each tree sees. [with --model gradient-boosting; default: 0.5]"
        "neighbors": "Numbers of neighbours to try. By default 1 to 50. [with --model knn]"
        "shrinkage": "How far to shrink the covariance, from 0 (classical LDA) to 1. By default seven values. [with --model lda]"
        "leaves": "Leaves a tree to try. By default 3 and 12. [with --model lightgbm]"
        "hidden_units": "Sizes of the hidden layer to try. By default 16. [with --model mlp]"
        "weight_decay": "Penalties on the squared weights to try. By default 1, 4, 16 and 64. [with --model mlp]"
        "tune_l1_ratio": "Choose the L1 ratio from 0.2, 0.5 and 0.8 instead. [with --model random-elastic-net]"
        "bootstraps": "Bootstrap fits in each of the two stages. The first gets more if terms would be drawn too seldom. [with --model random-elastic-net, random-lasso; default: 500]"
        "q1": "Terms drawn for each fit of the first stage. Tuned by default. [with --model random-elastic-net, random-lasso]"
        "q2": "Terms drawn for each fit of the second stage. Tuned by default. [with --model random-elastic-net, random-lasso]"
        "coefficient_cutoff": "Drop terms whose mean coefficient for each SD is at most this. By default 1/n, for a continuous outcome times the inner folds' root mean squared error. [with --model random-elastic-net, random-lasso]"
        "out_of_bag": "Tune the forest by out-of-bag error on the real rows. Inner folds still calibrate it. [with --model random-forest]"
        "kernel": "The SVM's kernel. A radial model is made of patients' rows; a linear one has coefficients. [with --model svm; default: radial]"
        "cost": "Costs to try. By default 0.1, 1, 10 and 100; for the linear kernel, these and 0.01, over the number of terms. [with --model svm]"
        "gamma": "Values of the radial kernel's gamma to try. By default 1/16 to 4, over the number of terms. [with --model svm]"
        "epsilon": "Sizes of error that regression ignores, in SDs of the outcome. By default 0.1 and 0.5. [with --model svm]"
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
