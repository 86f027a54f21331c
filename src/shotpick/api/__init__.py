"""The verbs of the Python API. The command line calls the same."""
