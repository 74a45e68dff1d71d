"""The Animation sheet."""
