"""Headers to XML: finding Doxygen, asking it for its settings, and running it."""
