"""The exception that an operation raises when it is not allowed."""


class Refusal(Exception):
    """An operation was not allowed, and nothing was written.

    Attributes:
        code: A stable word for programs.
        message: The cause and the way out, for people.
        cause: The message without `flags`.
        flags: The end of the message, if it only says which flag to type. A form or button leaves it out.
        hint: A command worth trying, without the platform's prefix: `next D-3`.
        field: The command's field that is at fault, so that a form can point at it.
    """

    def __init__(self, code: str, message: str, *, flags: str = "", hint: str = "", field: str = "") -> None:
        self.code = code
        self.cause = message
        self.flags = flags
        self.message = f"{message} {flags}" if flags else message
        self.hint = hint
        self.field = field
        super().__init__(self.message)
