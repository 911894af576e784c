# Simulated counts, and what edgeR 3.40 and sva 3.46 make of them. Run in this folder.
set.seed(1)
means <- exp(rnorm(300, 3, 2.2)) %o% runif(12, 0.5, 3)
means[1:20, 1:4] <- 10 * means[1:20, 1:4]
counts <- matrix(rnbinom(length(means), mu = means, size = 5), 300)
save <- function(values, name) write.table(values, name, sep = "\t", quote = FALSE, row.names = FALSE)
save(counts, "counts.tsv")

cutoff <- 10 / median(colSums(counts)) * 1e6
kept <- edgeR::calcNormFactors(edgeR::DGEList(counts[rowSums(edgeR::cpm(counts) >= cutoff) >= 3, ]))
save(cbind(every = edgeR::calcNormFactors(counts), kept = kept$samples$norm.factors), "factors.tsv")
log_cpm <- round(edgeR::cpm(kept, log = TRUE), 6)
save(log_cpm, "log_cpm.tsv")
save(round(sva::ComBat(log_cpm, rep(1:3, 4)), 4), "combat.tsv")
