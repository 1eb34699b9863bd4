"""Receipts: the record of each example's run, and when such a record stops counting."""
