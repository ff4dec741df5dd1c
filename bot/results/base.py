"""The base of every result."""


class Result:
    """What an operation returns. Register its card with `reply_card` and its JSON with `content`."""
