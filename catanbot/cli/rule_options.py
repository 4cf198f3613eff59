"""The flags that set a table's rules. Every command that plays gets them from here."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from catanbot.cli.arguments import wrong_usage
from catanbot_runtime.model.ruleset import DEFAULT_RULES, LOWEST_TARGET, Ruleset

# `--seats` is not here, because each command has its own default for it.
_OPTIONS = {
    "target": Annotated[int, typer.Option(min=LOWEST_TARGET, metavar="N", help="The points that win.")],
    "max_offers": Annotated[
        int, typer.Option(min=0, metavar="N", help="Offers a turn; 0 turns trading between players off.")
    ],
    "max_turns": Annotated[int, typer.Option(min=1, metavar="N", help="Turns after which a game ends unfinished.")],
}


def with_rule_options(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer a flag for each rule in place of the command's `rules` parameter, and fills that from the flags."""

    @wraps(command)
    def with_rules(**arguments: Any) -> None:
        with wrong_usage():
            rules = Ruleset(**{name: arguments.pop(name) for name in _OPTIONS})
        command(rules=rules, **arguments)

    parameters: list[inspect.Parameter] = []
    for parameter in inspect.signature(command).parameters.values():
        if parameter.name == "rules":
            parameters += (
                parameter.replace(name=name, annotation=option, default=getattr(DEFAULT_RULES, name))
                for name, option in _OPTIONS.items()
            )
        else:
            parameters.append(parameter)
    vars(with_rules)["__signature__"] = inspect.Signature(parameters)
    with_rules.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_rules
