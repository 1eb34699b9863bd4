"""A public group, payload or TempStorage wraps the model that an interpreter works on."""

from typing import Any, TypeVar

T = TypeVar("T")


def wrap(kind: type[T], model: Any) -> T:
    public = object.__new__(kind)
    vars(public)["_model"] = model
    return public


def model_of(value: Any) -> Any:
    """Return the model behind one of our objects. Anything else stands for itself."""
    # Not getattr: a simulated array takes any unknown attribute for the name of a field.
    return getattr(value, "__dict__", {}).get("_model", value)
