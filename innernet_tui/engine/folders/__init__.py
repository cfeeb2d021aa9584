"""What a memory keeps about the folders that are imported into it."""
