"""How far a clustering can be relied on."""
