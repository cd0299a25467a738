"""Poll update, simulation, seats and summaries. NumPy only: no PyMC, no disk."""
