"""Publishing: put one version of a site beside the others, in a folder or on a git branch."""
