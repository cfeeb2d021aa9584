"""A file for each part of a memory: its REST routes, and the client that calls them."""
