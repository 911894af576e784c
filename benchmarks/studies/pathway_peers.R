# camera, and limma on GSVA's scores, for many outcomes on one matrix. Writes peers.tsv.
suppressMessages({library(limma); library(GSVA)})
values <- as.matrix(read.delim("values.tsv", row.names = 1))
outcomes <- as.matrix(read.delim("outcomes.tsv", header = FALSE))
sets <- lapply(strsplit(readLines("sets.txt"), " "), as.integer)
names(sets) <- seq_along(sets) - 1
named <- lapply(sets, function(members) rownames(values)[members])
scores <- if (exists("gsvaParam")) gsva(gsvaParam(values, named), verbose = FALSE) else gsva(values, named, verbose = FALSE)

found <- lapply(seq_len(nrow(outcomes)), function(run) {
  design <- cbind(1, outcomes[run, ])
  competitive <- camera(values, sets, design, 2)
  scored <- topTable(eBayes(lmFit(scores, design)), 2, Inf, sort.by = "P")
  rbind(
    data.frame(run = run - 1, method = "camera", set = rownames(competitive), q = competitive$FDR),
    data.frame(run = run - 1, method = "GSVA with limma", set = rownames(scored), q = scored$adj.P.Val)
  )
})
write.table(do.call(rbind, found), "peers.tsv", sep = "\t", quote = FALSE, row.names = FALSE)
