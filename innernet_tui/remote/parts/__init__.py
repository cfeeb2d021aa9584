"""The parts of a memory as REST routes, and as the client that calls them."""
