"""The one road for polls, from any file to one table of polls and the fate of each row."""
