"""Small modal screens that ask one thing."""
