"""How loops are compiled, vectorised and shared between threads."""
