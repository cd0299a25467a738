"""Pinned downloads, and one reader per publisher."""
