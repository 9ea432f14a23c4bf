"""What the package raises."""


class MutarankError(Exception):
    """Any failure. The message names its cause and the fix."""


class BadInputError(MutarankError, ValueError):
    """An argument, or the data in it, cannot be used."""


class UnavailableError(MutarankError, ConnectionError):
    """Kafka or a model's server did not answer, or refused."""


class MutarankWarning(UserWarning):
    """The work went on, but its result may not be what you meant."""
