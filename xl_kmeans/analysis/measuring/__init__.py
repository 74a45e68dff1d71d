"""From a table's measures to the space in which distances are taken, and back."""
