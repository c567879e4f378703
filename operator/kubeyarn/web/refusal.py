"""The error with which a handler refuses a request."""


class Refusal(Exception):
    """Ends a request with this HTTP status. The server renders the message as JSON or as a page."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status
