"""Searches for the least that a component's schema accepts, with its usual readings."""

import copy
import itertools
import re

import esphome.config_validation as cv
from esphome.core import CORE, Lambda
import voluptuous as vol

from . import fields, probing

MOST_TRIES = 80
MOST_READINGS = 8
# Put in by whoever adds the part.
PIN, REFERENCE, FILE = "<pin>", "<ref>", "<file>"
NUMBERS = [1, 0, 2, 8, 10, 16, 64, 100, 1000, 9600, 100000]


def is_entity(field):
    return any(key["key"] == "disabled_by_default" for key in field.get("keys", []))


def within(field, numbers):
    low, high = field.get("min", -float("inf")), field.get("max", float("inf"))
    bounds = [field[key] for key in ("min", "max") if key in field]
    return [number for number in [*numbers, *bounds] if low <= number <= high]


def candidates(field):
    """Values to try, the likeliest first."""
    example = [field["example"]] if "example" in field else []
    match field["kind"]:
        case "boolean":
            return [True, False]
        case "integer" | "number":
            return example + within(field, NUMBERS)
        case "quantity":
            return example + [f"{number:.12g}{field['unit']}" for number in within(field, NUMBERS)]
        case "duration":
            return ["1s", "100ms", "10s", "1min", "1ms", "10us"]
        case "choice":
            return sorted(field["options"], key=lambda option: str(option).upper() in ("CUSTOM", "NONE"))
        case "pin":
            return [PIN]
        case "ref":
            return [REFERENCE]
        case "file":
            return [FILE]
        case "lambda":
            return ["return {};"]
        case "trigger" if any(key.get("required") and key["key"] != "then" for key in field["keys"]):
            return [{**least(field), "then": []}]
        case "trigger" | "actions":
            return [[]]
        case "conditions":
            return [{"lambda": "return true;"}]
        case "list":
            counts = [field["min"]] if field.get("min") else [1, 2, 3, 4, 8]
            return [[copy.deepcopy(item)] * count for item in candidates(field["item"])[:3] for count in counts]
        case "group":
            return [least(field)]
        case "variants":
            ordered = sorted(field["variants"], key=lambda variant: variant["key"] != field.get("fallback"))
            return [{field["by"]: variant["key"], **least(variant)} for variant in ordered]
    return example + probing.TEXTS + NUMBERS[:2]


def least(field):
    keys = {key["key"]: key for key in field.get("keys", [])}
    names = [name for name, key in keys.items() if key.get("required") and key["kind"] != "id"]
    for group in field.get("exactlyOne", []) + field.get("someOf", []):
        if not set(group) & set(names):
            names += [name for name in group if name in keys][:1]
    return {name: values[0] for name in names if (values := candidates(keys[name]))}


def chosen(field, value):
    """The group that a value is of."""
    if field["kind"] != "variants" or not isinstance(value, dict):
        return field
    wanted = value.get(field["by"], field.get("fallback"))
    return chosen(next((each for each in field["variants"] if each["key"] == wanted), fields.ANY), value)


def is_usual(entity):
    return not any(key["key"] == "entity_category" and key.get("default") for key in entity["keys"])


def readings(field, path=()):
    """Its entities, but for those that are about the device itself."""
    keys = [key for key in field.get("keys", []) if key["kind"] == "group"]
    own = [key for key in keys if is_entity(key)]
    usual = [((*path, key["key"]), key) for key in list(filter(is_usual, own)) or own]
    # Such as the first phase of a meter.
    inner = [key for key in keys if not path and not is_entity(key) and (not own or key["key"] == "phase_a")]
    return (next(filter(None, (readings(key, (key["key"],)) for key in inner)), []) + usual)[:MOST_READINGS]


def realised(field, value, target, count):
    """With what stands for pins, references and names filled in."""
    field = chosen(field, value)
    if value == PIN:
        gpios = field.get("gpios", {}).get(target) or [4]
        return gpios[next(count) % len(gpios)]
    if value == REFERENCE:
        return f"other_{next(count)}"
    if field["kind"] == "lambda":
        return Lambda(value)
    if isinstance(value, list):
        return [realised(field.get("item", fields.ANY), item, target, count) for item in value]
    if not isinstance(value, dict):
        return value
    keys = {key["key"]: key for key in field.get("keys", [])}
    result = {name: realised(keys.get(name, fields.ANY), inner, target, count) for name, inner in value.items()}
    ids = {name: f"own_{next(count)}" for name, key in keys.items() if key["kind"] == "id" and key.get("required")}
    return {**({"name": f"Name {next(count)}"} if is_entity(field) else {}), **ids, **result}


def refusal(schema, field, value, target):
    CORE.unique_ids.clear()
    try:
        # They may come after the keys, whose faults would hide that the chip is wrong.
        for step in schema.validators if isinstance(schema, vol.All) else []:
            if getattr(step, "__qualname__", "").startswith("only_"):
                step({})
        cv.Schema(schema)(realised(field, value, target, itertools.count()))
    except vol.MultipleInvalid as errors:
        return errors.errors[0]
    except Exception as error:
        return vol.Invalid(str(error))
    return None


def changed(value, path, inner):
    """Without the key, for None."""
    if not path:
        return inner
    result = copy.copy(value)
    if len(path) == 1 and inner is None:
        del result[path[0]]
    else:
        result[path[0]] = changed(
            value[path[0]] if isinstance(value, list) else value.get(path[0], {}), path[1:], inner
        )
    return result


def mendings(field, value, error):
    """Values that may do better, going by the keys that a refusal names."""
    places = [((), field, value)]
    for step in map(lambda step: getattr(step, "schema", step), error.path):
        path, outer, inner = places[-1]
        keys = {key["key"]: key for key in chosen(outer, inner).get("keys", [])}
        if isinstance(inner, list) and isinstance(step, int) and step < len(inner):
            places.append(((*path, step), outer.get("item", fields.ANY), inner[step]))
        elif isinstance(inner, dict) and isinstance(step, str) and step in inner:
            places.append(((*path, step), keys.get(step, fields.ANY), inner[step]))
    words = [str(step) for step in error.path[::-1]] + re.findall(r"\w+", str(error.msg).lower())
    for path, outer, inner in places[::-1]:
        if isinstance(inner, dict):
            keys = {key["key"]: key for key in chosen(outer, inner).get("keys", []) if key["kind"] != "id"}
            named = [word for word in dict.fromkeys(words) if word in keys and word != "name"]
            for name in named:
                if name not in inner:
                    yield from (changed(value, (*path, name), each) for each in candidates(keys[name])[:1])
                elif not keys[name].get("required"):
                    yield changed(value, (*path, name), None)
            for name in [name for name in named if name in inner] or list(inner)[:4]:
                others = candidates(keys[name]) if name in keys else []
                later = others[others.index(inner[name]) + 1 :] if inner[name] in others else []
                yield from (changed(value, (*path, name), each) for each in later[:1])
        if path and outer["kind"] != "group":
            yield from (changed(value, path, each) for each in candidates(outer) if each != inner)


def with_readings(field, value):
    for path, reading in readings(chosen(field, value)):
        value = changed(value, path, least(reading))
    return value


def search(schema, field, target):
    """A starter and None, or else the first that was tried and its refusal."""
    starts = candidates(field) if field["kind"] in ("group", "variants") else [{}]
    first = None
    for start in starts[:12]:
        waiting, seen = [with_readings(field, start)], []
        while waiting and len(seen) < MOST_TRIES:
            value = waiting.pop(0)
            if value in seen:
                continue
            seen.append(value)
            error = refusal(schema, field, value, target)
            if error is None:
                return value, None
            first = first or (value, error)
            waiting = [*itertools.islice(mendings(field, value, error), 24), *waiting]
    return first


def is_about_chip(error):
    pattern = r"only available (on|with)|not available on|incompatible with|not supported (on|by)|only supported on"
    return bool(re.search(pattern, str(error.msg)))
