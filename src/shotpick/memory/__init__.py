"""A translation memory in a folder, as the command line and the API keep it."""
