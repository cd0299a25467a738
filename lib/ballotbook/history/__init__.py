"""Reconciled tables of the past, and the as-of view through which models see them."""
