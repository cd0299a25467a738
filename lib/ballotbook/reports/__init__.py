"""What the commands hand their users: HTML reports, and lines for the terminal."""
