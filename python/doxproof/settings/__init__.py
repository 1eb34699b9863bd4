"""The settings of conf.py, and their checks."""
