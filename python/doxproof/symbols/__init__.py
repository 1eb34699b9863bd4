"""XML to symbols: what a library declares, where, and what its comments say."""
