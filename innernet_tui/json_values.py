"""Turn the model's dataclasses and errors into JSON values. pydantic could, but is slow to import."""

from typing import Any

from innernet_tui.errors import InnernetError, StaleWrite


def to_json(value: object) -> Any:
    if (fields := getattr(value, "__dataclass_fields__", None)) is not None:
        members = {name: getattr(value, name) for name in fields}
        return {name: to_json(one) for name, one in members.items() if one or "exclude_if" not in fields[name].metadata}
    if isinstance(value, tuple | list):
        return [to_json(member) for member in value]
    if isinstance(value, dict):
        return {key: to_json(member) for key, member in value.items()}
    return value


def error_json(error: InnernetError) -> dict[str, Any]:
    stale = {"pages": to_json(error.pages)} if isinstance(error, StaleWrite) else {}
    return {"error": {"code": error.code, "message": str(error), **stale}}
