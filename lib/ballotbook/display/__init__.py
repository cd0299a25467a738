"""The one look of every chart and table, and the wording of numbers."""
