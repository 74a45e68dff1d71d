"""Lloyd's algorithm. run.py is the way in."""
