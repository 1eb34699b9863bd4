"""The rules that are particular to a family of primitives. Each turns a call into a plan."""
