"""The base of every result."""


class Result:
    """Each kind registers a card with `rendering.reply_card` and JSON with `rendering.content`."""
