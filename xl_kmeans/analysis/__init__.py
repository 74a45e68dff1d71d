"""From a Table and settings to frozen, named results in the user's units."""
