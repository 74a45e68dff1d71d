"""From raw cells or a DataFrame to a Table, and from a Table to the numbers to cluster."""
