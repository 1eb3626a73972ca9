"""Command-line options made from a request's fields, so that a route and its command cannot drift apart."""

from collections.abc import Callable
from functools import wraps
from typing import Any, get_origin

import click
from pydantic import BaseModel

from venuerec.app.fields import checked, option_name

Command = Callable[..., Any]


def options_from(model: type[BaseModel]) -> Callable[[Command], Command]:
    """Adds an option for each field, and hands the command the checked model as `options`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_options(**given: Any) -> Any:
            values = {name: given.pop(name) for name in model.model_fields}
            stated = {name: value for name, value in values.items() if value not in (None, (), False)}
            return command(options=checked(model, stated), **given)

        decorated: Command = with_options
        for name, field in reversed(model.model_fields.items()):
            flag = field.annotation is bool
            default = f"  [default: {field.default}]" if field.default and not flag else ""
            decorated = click.option(
                option_name(name),
                name,
                is_flag=flag or None,  # with False, click would take a value like -74,40 for an option
                multiple=get_origin(field.annotation) is list,
                metavar=None if flag else name.rpartition("_")[2].upper(),
                help=(field.description or "").replace("`", "") + default,
            )(decorated)
        return decorated

    return decorate
