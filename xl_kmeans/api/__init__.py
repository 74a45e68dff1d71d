"""The public calls. They join the layers, and load the file and sheet code only on demand."""
