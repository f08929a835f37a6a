"""Flow files from dictionaries, so that a test need not quote its awkward text by hand."""

import json
from collections.abc import Mapping
from typing import Any


def toml_value(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key} = {toml_value(item)}" for key, item in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def toml_keys(keys: Mapping[str, Any]) -> str:
    return "".join(f"{key} = {toml_value(value)}\n" for key, value in keys.items())


def flow_text(*stages: Mapping[str, Any], **keys: Any) -> str:
    """flow_text({"run": "make"}, {"instruction": "Review it"}, agent="claude")"""
    return toml_keys(keys) + "".join(f"\n[[stage]]\n{toml_keys(stage)}" for stage in stages)
