"""Finds out what a validator that is plain code takes, by giving it values and watching what it does with them."""

import copy
import sys

from esphome import pins
import esphome.config_validation as cv
from esphome.core import ID, Lambda, TimePeriod
import voluptuous as vol

REFUSED = object()
WORD = "example"
UNITS = ["Hz", "%", "V", "A", "Ω", "m", "°", "dB", "°C", "K", "kB", "bar", "fps", "bps"]
TEXTS = [
    WORD,
    "1",
    "00:00:00:00:00:01",
    "192.0.2.1",
    "224.0.0.1",
    "0" * 32,
    "00000000-0000-0000-0000-000000000001",
    "1800",
    "128x64",
    "16x2",
    "GRB",
    "1-0:1.8.0",
    "http://192.0.2.1/",
    "mdi:chip",
    "A" * 43 + "=",
    "1.0.0",
    "0" * 16,
    "0" * 12,
    "0101",
    "12:00:00",
    "0.0 -> 0.0",
]


def attempt(validator, value):
    try:
        return validator(copy.deepcopy(value))
    except Exception:
        return REFUSED


def calls_made(validator, value):
    """The name and the variables of each function that it calls, outermost first."""
    calls = []

    def record(frame, event, _):
        if event == "call" and len(calls) < 400:
            calls.append((frame.f_code.co_qualname, dict(frame.f_locals)))

    sys.setprofile(record)
    try:
        validator(value)
    except Exception:
        pass
    finally:
        sys.setprofile(None)
    return calls


def inner_schema(validator):
    """The schema that it hands a mapping or a list to."""
    for value in ({}, [{}]):
        for name, variables in calls_made(validator, value)[1:]:
            inner = variables.get("self")
            is_schema = isinstance(inner, vol.Schema) and name.endswith("__call__")
            if is_schema and isinstance(inner.schema, dict) and inner.schema:
                return inner if value == {} else [inner]
            if name == "typed_schema.<locals>.validator" and value == {}:
                return cv.typed_schema(
                    variables["schemas"], key=variables["key"], default_type=variables["default_schema_option"]
                )
    return None


def widest_schema(validator, value):
    """Of the schemas that it hands the value to, the one with the most keys."""
    called = []
    call = vol.Schema.__call__
    vol.Schema.__call__ = lambda self, data: called.append(self) or call(self, data)
    try:
        attempt(validator, value)
    finally:
        vol.Schema.__call__ = call
    return max(
        (each for each in called if isinstance(each.schema, dict)), key=lambda each: len(each.schema), default=None
    )


def pin_taken(validator):
    for name, variables in calls_made(validator, 4):
        if name == "PinRegistry.validate":
            mode = variables["conf"].get("mode", {})
            use = "both" if mode.get("input") and mode.get("output") else "output" if mode.get("output") else "input"
            is_bare = not any(isinstance(attempt(validator, gpio), dict) for gpio in (4, 36, 25))
            facts = {"internal": variables.get("key") is not None, "bare": is_bare, "pullsUp": mode.get("pullup")}
            return {"kind": "pin", "use": use, **{key: True for key, value in facts.items() if value}}
    return None


def gpios_taken(validator):
    taken = [gpio for gpio in range(55) if attempt(validator, gpio) is not REFUSED]
    pins.PIN_SCHEMA_REGISTRY.reset()
    return taken


def scalar_taken(validator):
    """With the C++ type, where it is an id."""
    calls = dict(calls_made(validator, WORD)[::-1])
    word = attempt(validator, WORD)
    if isinstance(word, ID):
        return {"kind": "id" if word.is_declaration else "ref", "class": word.type}
    if isinstance(word, Lambda):
        return {"kind": "lambda"}
    if {"file_", "directory"} & set(calls):
        return {"kind": "file"}
    if word is not REFUSED:
        return {"kind": "any" if attempt(validator, {WORD: []}) is not REFUSED else "text"}
    if "one_of.<locals>.validator" in calls:
        return {"kind": "choice", "options": calls["one_of.<locals>.validator"]["values"]}
    if isinstance(attempt(validator, "1s"), TimePeriod) or "time_period_str_unit" in calls:
        return {"kind": "duration"}
    if attempt(validator, "yes") is True:
        return {"kind": "boolean"}
    for number in (1, 0, 10, 100, 1000, 10000):
        for unit in UNITS:
            if attempt(validator, f"{number}{unit}") is not REFUSED and attempt(validator, f"{number}?") is REFUSED:
                return {"kind": "quantity", "unit": unit, "example": f"{number}{unit}"}
    for number in (1, 0, 2, 8, 16, 100, 1000):
        result = attempt(validator, number)
        if isinstance(result, (int, float)):
            return {"kind": "number" if isinstance(result, float) else "integer", "example": number}
    text = next((text for text in TEXTS if attempt(validator, text) is not REFUSED), None)
    return {"kind": "text", "example": text} if text else {"kind": "any"}
