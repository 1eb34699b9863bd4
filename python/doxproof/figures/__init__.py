"""Measured figures: from the lines that an example prints to a number, a table or a chart."""
