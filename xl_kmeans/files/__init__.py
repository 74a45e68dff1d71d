"""Reads cells from a file, and adds sheets to a copy of a workbook."""
