"""What a merge would break, one warning at a time."""
