"""The exception that an operation raises when it is not allowed."""


class Refusal(Exception):
    """An operation was not allowed, and nothing was written.

    Attributes:
        code: A stable word for programs.
        message: The cause and the way out, for people.
        hint: A command worth trying, without the platform's prefix: `next D-3`.
        field: The command's field that is at fault, so that a form can point at it.
    """

    def __init__(self, code: str, message: str, *, hint: str = "", field: str = "") -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.hint = hint
        self.field = field
