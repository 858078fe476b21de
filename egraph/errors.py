"""The errors that a user's mistake raises. The command line prints them without a traceback."""

from os import PathLike


class EgraphError(Exception):
    """Something the user can put right; the message says how."""


class DataError(EgraphError, ValueError):
    """Input that cannot be read, with its place where that is known."""

    def __init__(self, cause: str, path: str | PathLike[str] | None = None, line: int | None = None) -> None:
        super().__init__(cause, path, line)
        self.cause = cause
        self.path = path
        self.line = line

    def __str__(self) -> str:
        place = [str(self.path)] if self.path is not None else []
        if self.line is not None:
            place.append(f"line {self.line}")
        return f"{', '.join(place)}: {self.cause}" if place else self.cause


class ModelError(EgraphError):
    """A model or encoder that cannot be found, loaded or run as asked."""
