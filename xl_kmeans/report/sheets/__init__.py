"""A file, or a folder, for each kind of sheet."""
