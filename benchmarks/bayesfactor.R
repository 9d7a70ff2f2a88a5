# Reads rows of t, n, n2, scale, epsilon; writes ln B01, the interval's posterior, and the seconds for both.
suppressMessages(library(BayesFactor))
rows <- read.csv(file("stdin"))
attempt <- function(...) tryCatch(suppressWarnings(suppressMessages(ttest.tstat(...)))$bf, error = function(e) NaN)
for (i in seq_len(nrow(rows))) with(rows[i, ], {
  start <- Sys.time()
  whole <- attempt(t, n, n2, rscale = scale)
  inside <- attempt(t, n, n2, nullInterval = c(-epsilon, epsilon), rscale = scale)
  seconds <- as.numeric(Sys.time() - start, units = "secs")
  interval <- exp(inside - whole) * 2 * atan(epsilon / scale) / pi
  cat(sprintf("%.17g %.17g %.17g\n", -whole, interval, seconds))
})
