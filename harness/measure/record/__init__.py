"""Keeps what a run measures: the journal, the run's state and the result file."""
