"""The one exception that a user can do something about."""


class ShotpickError(Exception):
    """Bad input or a missing resource. The message names the file, line or key, and the cure."""
