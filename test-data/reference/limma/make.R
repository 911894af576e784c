# Run in this folder. The example cohort's first 150 genes with no gaps: tissue, adjusted for a made-up batch.
library(limma)
values <- as.matrix(read.delim("../../example/expression.tsv.gz", row.names = 1, check.names = FALSE))
values <- head(values[complete.cases(values), ], 150)
clinical <- read.delim("../../example/clinical.tsv", row.names = 1)[colnames(values), ]
batch <- seq_len(ncol(values)) %% 3
fit <- eBayes(lmFit(values, model.matrix(~ batch + I(clinical$tissue == "tumor"))))
found <- topTable(fit, 3, Inf, sort.by = "none", confint = TRUE)[c("logFC", "CI.L", "t", "P.Value", "adj.P.Val")]
write.table(cbind(feature = rownames(found), signif(found, 8)), "genes.tsv", sep = "\t", quote = FALSE, row.names = FALSE)
