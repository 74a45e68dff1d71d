"""K-means, fuzzy c-means and maps, each from a space to a solution."""
