"""What a primitive is and which calls to it are valid, independent of any kernel language."""
