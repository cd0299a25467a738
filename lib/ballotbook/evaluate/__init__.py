"""Scores, comparisons and verdicts."""
