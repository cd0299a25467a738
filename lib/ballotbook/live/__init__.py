"""Keeping the live cycle up: its feeds, what changed, and the record of what we said."""
