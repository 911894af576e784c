# Rscript other_tools.R glmnet|mixOmics FILE SAMPLES SEED: prints each sample's held-out score, then CPU seconds.
arguments <- commandArgs(trailingOnly = TRUE)
suppressPackageStartupMessages(library(arguments[1], character.only = TRUE))
cohort <- matrix(readBin(arguments[2], "double", file.size(arguments[2]) / 8), as.integer(arguments[3]))
folds <- cohort[, 1]
y <- factor(cohort[, 2])
x <- cohort[, -(1:2)]
dimnames(x) <- list(seq_len(nrow(x)), paste0("g", seq_len(ncol(x))))
set.seed(as.integer(arguments[4]))

elastic_net <- function(x, y, new) {
  predict(cv.glmnet(x, y, family = "binomial", alpha = 0.5), new, s = "lambda.min")[, 1]
}

sparse_pls <- function(x, y, new) {
  varies <- apply(x, 2, function(gene) mean(gene == median(gene)) < 0.5)
  tuned <- tune.splsda(x[, varies], y, ncomp = 2, test.keepX = c(10, 50, 250), folds = 5,
                       dist = "centroids.dist", measure = "BER", progressBar = FALSE)
  fitted <- splsda(x[, varies], y, ncomp = 2, keepX = tuned$choice.keepX)
  predict(fitted, new[, varies])$predict[, "1", 2]
}

fit <- if (arguments[1] == "glmnet") elastic_net else sparse_pls
scores <- numeric(length(y))
spent <- system.time(for (fold in unique(folds)) {
  test <- folds == fold
  invisible(capture.output(scores[test] <- fit(x[!test, ], y[!test], x[test, ])))
})
cat(scores, spent[["user.self"]] + spent[["sys.self"]], sep = "\n")
