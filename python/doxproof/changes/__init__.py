"""What differs between two built versions of a site: its symbols, and its pages' addresses."""
