"""pydantic's complaints, as a person should read them. The input is never echoed: it may be secret."""

from pydantic import ValidationError
from pydantic_core import ErrorDetails


def complaint(fault: ErrorDetails) -> str:
    return fault["msg"].removeprefix("Value error, ")


def describe_faults(error: ValidationError) -> str:
    """Such as `port: Input should be a valid integer`."""
    named = ((".".join(map(str, fault["loc"])), complaint(fault)) for fault in error.errors())
    return "; ".join(f"{name}: {text}" if name else text for name, text in named)
