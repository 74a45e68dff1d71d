"""Rows that sum up other rows. Clustered, a total would be a giant outlier."""
