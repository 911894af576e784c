# Rscript normalizing.R tmm|batch: prints the first sample's result, then the seconds taken.
values <- as.matrix(read.table("values.txt"))
if (commandArgs(TRUE) == "tmm") {
  library(edgeR)
  seconds <- system.time({
    enough <- rowSums(cpm(values) >= 1e7 / median(colSums(values)) - 1e-9) >= 0.1 * ncol(values)
    result <- cpm(calcNormFactors(DGEList(values[enough, ])), log = TRUE)
  })
} else {
  library(sva)
  batches <- scan("batches.txt", "", quiet = TRUE)
  seconds <- system.time(invisible(capture.output(result <- ComBat(values, batches))))
}
cat(format(c(result[, 1], seconds[["elapsed"]]), digits = 15), sep = "\n")
