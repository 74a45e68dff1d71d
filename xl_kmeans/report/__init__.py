"""From results to sheets and native charts, one file for each kind of sheet."""
