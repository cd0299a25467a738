"""One reader for each layout of polls. Each gives the table of `intake.layout.ANSWERS`."""
