"""A fit kept as a model, which scores new rows and starts a refit."""
