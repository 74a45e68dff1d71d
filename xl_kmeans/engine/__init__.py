"""Arrays in, arrays out. Callers check the input once; these kernels trust it."""
