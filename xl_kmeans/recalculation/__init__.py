"""Evaluates the KMEANS formulas in a file, with no spreadsheet."""
