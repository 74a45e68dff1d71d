"""Texts as points, and their clusters as themes."""
