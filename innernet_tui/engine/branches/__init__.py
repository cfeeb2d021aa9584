"""Forking, comparing, resolving and merging branches."""
