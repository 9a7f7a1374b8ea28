"""`tune`: a search over benchmarks for the set-up that serves the most."""
