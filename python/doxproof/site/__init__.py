"""The files of a published site that need no Sphinx to write or to check."""
