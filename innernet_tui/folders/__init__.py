"""A memory as a folder of files: import, export and sync. Start at `working_folder.py`."""
