"""The search for the best clustering. solution.py is the way in."""
