"""PyMC models, one a file. Builders take tables and return a model."""
