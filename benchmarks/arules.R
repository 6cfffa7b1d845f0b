# arules in the race. Arguments: a CSV of (basket, item) integers, the target, the fewest baskets,
# the most items and the least confidence. Prints a line when ready, then one for each run.
suppressMessages(library(arules))
given <- commandArgs(trailingOnly = TRUE)
lines <- read.csv(given[1], colClasses = "integer")
target <- given[2]

run <- function() {
  matrix <- Matrix::sparseMatrix(i = lines$item + 1L, j = lines$basket + 1L)
  baskets <- as(matrix, "transactions")
  limits <- list(support = (as.numeric(given[3]) - 0.5) / length(baskets), maxlen = as.integer(given[4]))
  quiet <- list(verbose = FALSE)
  if (target == "rules") {
    limits <- c(limits, minlen = 2, maxtime = 0, confidence = as.numeric(given[5]))
    return(apriori(baskets, parameter = limits, control = quiet))
  }
  kinds <- c(all = "frequent itemsets", closed = "closed frequent itemsets", maximal = "maximally frequent itemsets")
  eclat(baskets, parameter = c(limits, target = kinds[[target]]), control = quiet)
}

cat("{}\n")
for (attempt in 1:4) {
  seconds <- system.time(found <- suppressWarnings(run()))[["elapsed"]]
  total <- sum(as.numeric(quality(found)$count))
  cat(sprintf('{"seconds": %f, "rows": %d, "total": %.0f}\n', seconds, length(found), total))
  flush(stdout())
}
