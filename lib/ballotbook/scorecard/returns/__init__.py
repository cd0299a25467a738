"""Returns as the MIT Election Lab and OpenElections publish them: a row for each candidate."""
