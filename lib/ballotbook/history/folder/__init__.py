"""A cycle’s folder in data/, read as it stood on any day. docs/new-cycle.md is its manual."""
