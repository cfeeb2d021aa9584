"""Who may do what on a server: keys, rooms and roles."""
