"""The stored artifacts, and the calls that chapters and commands share."""
