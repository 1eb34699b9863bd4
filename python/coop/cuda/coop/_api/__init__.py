"""The public functions and classes: signatures and documentation."""
