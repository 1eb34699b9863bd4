"""Examples: the programs that snippets are cut from, how they run, and what a run proves."""
