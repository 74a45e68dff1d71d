"""Every guess about what a column is for. `planner.py` joins them into a Plan."""
