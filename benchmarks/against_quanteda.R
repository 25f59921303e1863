# quanteda's side of against_quanteda.py. It prints a line for each step: its name, a tab, and its CPU milliseconds.
suppressMessages(library(quanteda))
quanteda_options(threads = 1)

arguments <- commandArgs(trailingOnly = TRUE)
table_path <- arguments[1]
tokens_path <- arguments[2]
field <- arguments[3]
value <- arguments[4]
commonest <- arguments[5]
queries <- arguments[-(1:5)]

cpu_ms <- function() 1000 * sum(proc.time()[c("user.self", "sys.self")])

# R's clock counts whole milliseconds, so a quick step is repeated.
report <- function(name, step) {
  started <- cpu_ms()
  calls <- 0
  while (cpu_ms() - started < 100) {
    answer <- step()
    calls <- calls + 1
  }
  cat(name, "\t", (cpu_ms() - started) / calls, "\n", sep = "")
  invisible(answer)
}

# textstat_keyness(measure = "lr") is in another package. These are its sums.
keyness <- function(counts, is_target) {
  observed <- as.matrix(dfm_group(counts, factor(is_target, c(TRUE, FALSE))))
  expected <- outer(rowSums(observed), colSums(observed)) / sum(observed)
  g2 <- 2 * colSums(observed * log(pmax(observed, 1) / expected))
  scores <- data.frame(g2 = g2 * sign(observed[1, ] - expected[1, ]), p = pchisq(g2, 1, lower.tail = FALSE))
  scores[order(-scores$g2), ]
}

if (!file.exists(tokens_path)) {
  saveRDS(tokens(corpus(read.csv(table_path, encoding = "UTF-8"))), tokens_path, compress = FALSE)
}
text <- report("first tokens", function() tokens_tolower(readRDS(tokens_path)))
counts <- report("first matrix", function() dfm(text, tolower = FALSE))
groups <- factor(docvars(text, field))
is_target <- groups == value

for (query in queries) {
  lines <- function() kwic(text, phrase(query), valuetype = "fixed", case_insensitive = FALSE)
  found <- report("search", lines)
  cat("hits\t", nrow(found), "\n", sep = "")
  if (grepl(" ", query)) {
    sought <- dictionary(list(hit = query))
    report("frequency of a phrase", function() {
      hits <- tokens_lookup(text, sought, valuetype = "fixed", case_insensitive = FALSE)
      dfm_group(dfm(hits, tolower = FALSE), groups)
    })
  } else {
    report("frequency of a word", function() dfm_group(counts[, query], groups))
  }
}
report("frequency of the commonest word", function() dfm_group(counts[, commonest], groups))
for (round in 1:3) report("keywords", function() keyness(counts, is_target))
