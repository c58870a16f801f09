"""Exceptions. Their messages are those of the command line."""


class Error(Exception):
    """A failure whose message names the place and the remedy."""


class UsageError(Error, ValueError):
    """A setting, rule or strategy is wrong."""


class DataError(Error):
    """An input cannot be read or cannot answer the question, or a report cannot be written."""


class DataWarning(UserWarning):
    """A doubt that bears on a result, or a symbol that gave none."""
