# susieR at its defaults. Prints each gene's probability and the seconds.
source(commandArgs(TRUE)[1])
suppressMessages(library(susieR))
time <- system.time(fit <- susie(x, y[, 1]))
cat(fit$pip, "\n")
cat(time[["elapsed"]], "\n")
