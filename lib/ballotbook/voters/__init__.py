"""From a voter file to a win number."""
