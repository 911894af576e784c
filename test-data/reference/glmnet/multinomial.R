# Writes the multinomial_*.tsv beside it, from X.tsv, y.tsv and penalty_factors.tsv.
library(glmnet)
x <- as.matrix(read.delim("X.tsv"))
y <- read.delim("y.tsv")
class <- cut(rank(y$gaussian), c(0, 40, 68, 80), labels = FALSE) - 1
paths <- betas <- NULL
for (alpha in c(0, 0.5, 1)) for (factors in c("ones", "mixed")) {
  lambda <- signif(exp(seq(log(0.25), log(0.02), length.out = 5)) / max(alpha, 0.1), 4)
  cv <- cv.glmnet(
    x, factor(class), family = "multinomial", alpha = alpha, lambda = lambda, foldid = y$fold,
    penalty.factor = read.delim("penalty_factors.tsv")[[factors]], control = list(thresh = 1e-20, maxit = 1e8)
  )
  fit <- paste(alpha, factors, sep = "|")
  deviance <- deviance(cv$glmnet.fit)
  paths <- rbind(paths, data.frame(fit, lambda, deviance, cvm = cv$cvm, cvsd = cv$cvsd))
  beta <- sapply(coef(cv$glmnet.fit), function(b) signif(b[, 4], 9))
  betas <- rbind(betas, data.frame(fit, term = rownames(beta), beta))
}
write <- function(table, name) write.table(table, name, sep = "\t", quote = FALSE, row.names = FALSE)
write(data.frame(class), "multinomial_y.tsv")
write(paths, "multinomial_path_and_cv.tsv")
write(betas, "multinomial_beta_L4.tsv")
