"""A call to a primitive, and the plan that validation makes of it."""

from dataclasses import dataclass
from typing import Any

from cuda.coop._core.groups import Group
from cuda.coop._core.operands import Items
from cuda.coop._core.roles import Arguments


@dataclass(frozen=True)
class Call:
    """The group, and for each parameter its constant, its description or None."""

    group: Group
    arguments: Arguments

    def __getitem__(self, name: str) -> Any:
        return self.arguments[name]

    def has(self, name: str) -> bool:
        """Whether an option is given."""
        return self.arguments[name] is not None


@dataclass(frozen=True)
class Plan:
    """What a valid call instantiates and returns."""

    template_arguments: tuple[Any, ...] = ()
    """What follows the group: dtypes, integers, flags, C++ names, or None for no value type."""
    results: tuple[Items, ...] = ()
