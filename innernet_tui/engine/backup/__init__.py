"""Backing a project up, restoring it, and verifying what is stored."""
