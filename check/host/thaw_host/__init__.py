"""The Python half of a Python binding. It needs only the array library that a binding names."""
