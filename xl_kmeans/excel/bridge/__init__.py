"""How Calc, and Excel for Mac, reach Python: through files, since they have no COM."""
