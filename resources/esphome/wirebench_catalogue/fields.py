"""Turns one of ESPHome's validators into a field: its kind, limits and choices, and the fields inside it."""

from enum import Enum
import inspect
import math
import sys

from esphome import automation
import esphome.codegen as cg
import esphome.config_validation as cv
from esphome.core import TimePeriod
from esphome.schema_extractors import SCHEMA_EXTRACT
from esphome.util import Registry
import voluptuous as vol

from . import probing

ANY = {"kind": "any"}
DEEPEST = 24
# Older versions do not mark what is secret.
SENSITIVE = getattr(cv, "SensitiveValidator", ())
# LVGL makes new schemas for each level of these.
ENDLESS = {"widgets", "theme"}
UNITS = {
    "frequency": "Hz",
    "resistance": "Ω",
    "current": "A",
    "voltage": "V",
    "distance": "m",
    "framerate": "fps",
    "angle": "°",
    "decibel": "dB",
    "pressure": "bar",
    "bits per second": "bps",
}
PERCENT = {"kind": "quantity", "unit": "%", "example": "50%"}
PLAIN = {
    **dict.fromkeys([cv.boolean, bool], {"kind": "boolean"}),
    **dict.fromkeys([cv.int_, int], {"kind": "integer"}),
    **dict.fromkeys([cv.string, cv.string_strict, str], {"kind": "text"}),
    **dict.fromkeys([cv.lambda_, cv.returning_lambda], {"kind": "lambda"}),
    **dict.fromkeys([cv.file_, cv.directory], {"kind": "file"}),
    **dict.fromkeys([cv.percentage, cv.possibly_negative_percentage, cv.percentage_int], PERCENT),
    **dict.fromkeys([cv.update_interval, cv.time_period], {"kind": "duration"}),
    cv.hex_int: {"kind": "integer", "hex": True},
    cv.float_: {"kind": "number"},
    float: {"kind": "number"},
    cv.temperature: {"kind": "quantity", "unit": "°C"},
    automation.validate_action_list: {"kind": "actions"},
    automation.validate_condition_list: {"kind": "conditions"},
    automation.validate_potentially_and_condition: {"kind": "conditions"},
    automation.validate_potentially_or_condition: {"kind": "conditions"},
}
KEY_RULES = {"has_exactly_one_key": "exactlyOne", "has_at_least_one_key": "someOf", "has_at_most_one_key": "atMostOne"}

# The C++ classes that each class derives from.
ancestors = {}
# Each pin that a component judges by rules of its own, with the validator that does.
special_pins = []
_registries = {}
_known = {}
_open = []


def class_name(type_):
    name = str(type_)
    parents = type_._parents if isinstance(type_, cg.MockObjClass) else []
    ancestors[name] = sorted({*map(str, parents), *ancestors.get(name, [])})
    return name


def plain(value):
    """As JSON, or None."""
    if isinstance(value, Enum):
        return plain(value.value)
    if isinstance(value, TimePeriod):
        return str(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if isinstance(value, (bool, int, str)) else None


def choice(options):
    return {"kind": "choice", "options": [each for each in map(plain, options) if each is not None]}


def registry_name(registry):
    """After the variable that holds it, as in `sensor.filter`."""
    if id(registry) not in _registries:
        names = [
            ".".join([*module.split(".")[2:3], name.removesuffix("_REGISTRY").lower()])
            for module in sorted(sys.modules, key=len)
            if module.startswith("esphome.")
            for name, value in vars(sys.modules[module]).items()
            if value is registry and name.endswith("_REGISTRY")
        ]
        _registries[id(registry)] = (names[0], registry)
    return _registries[id(registry)][0]


def registries():
    described = {}
    # Describing one can bring another to light.
    while waiting := [each for each in _registries.values() if each[0] not in described]:
        for name, registry in waiting:
            described[name] = [{**(describe(registry[key].raw_schema) or ANY), "key": key} for key in sorted(registry)]
    return described


def describe(validator):
    """None for a key that is there only to be refused."""
    if id(validator) in _open or len(_open) > DEEPEST:
        return ANY
    if id(validator) not in _known:
        _open.append(id(validator))
        try:
            field = declared(validator) or probed(validator)
        except (AttributeError, KeyError):
            # Another version may make one of them otherwise. It is then typed as YAML.
            field = ANY
        finally:
            _open.pop()
        _known[id(validator)] = (validator, None if field["kind"] == "refused" else field)
    return _known[id(validator)][1]


def declared(validator):
    """For what is built from ESPHome's common validators."""
    if isinstance(validator, dict):
        return group(validator)
    if isinstance(validator, list):
        return {"kind": "list", "item": (describe(validator[0]) if validator else None) or ANY}
    if not callable(validator):
        return choice([validator])
    if validator.__hash__ and validator in PLAIN:
        return PLAIN[validator]
    if isinstance(validator, vol.Schema):
        field = describe(validator.schema) or ANY
        extras = [getattr(extra, "schema", extra) for extra in getattr(validator, "_extra_schemas", [])]
        return limited({**field, "loose": True} if validator.extra == vol.ALLOW_EXTRA else field, extras)
    if isinstance(validator, vol.All):
        return all_of(validator.validators)
    if isinstance(validator, vol.Any):
        return any_of(validator.validators)
    if isinstance(validator, SENSITIVE):
        return {**(describe(validator.inner) if type(validator) is SENSITIVE else probed(validator)), "secret": True}
    return made_by_factory(validator) if inspect.isfunction(validator) else None


def made_by_factory(validator):
    made = inspect.getclosurevars(validator).nonlocals if validator.__closure__ else {}
    match validator.__qualname__.partition(".<locals>")[0]:
        case "invalid":
            return {"kind": "refused"}
        case "one_of":
            return choice(made["values"])
        case "enum":
            return choice(made["mapping"])
        case "use_id" | "declare_id" as name:
            return {"kind": "ref" if name == "use_id" else "id", "class": class_name(made["type"])}
        case "templatable":
            return {**(describe(made["other_validators"]) or ANY), "templatable": True}
        case "ensure_list":
            return {"kind": "list", "item": describe(made["user"]) or ANY}
        case "float_with_unit":
            if made["quantity"] in UNITS:
                return {"kind": "quantity", "unit": UNITS[made["quantity"]]}
        case "typed_schema":
            variants = [{**describe(schema), "key": plain(key)} for key, schema in made["schemas"].items()]
            fallback = {"fallback": plain(made["default_schema_option"])} if made["default_schema_option"] else {}
            return {"kind": "variants", "by": made["key"], "variants": variants, **fallback}
        case "maybe_simple_value" | "maybe_conf":
            return {**describe(made["validator"]), "shorthand": made.get("key", made.get("conf"))}
        case "validate_automation":
            return {**describe(made["schema"]), "kind": "trigger", **({"single": True} if made["single"] else {})}
        case "validate_registry_entry":
            name = registry_name(made["registry"])
            if name in ("action", "condition"):
                return {"kind": f"{name}s"}
            return entity_with_entry(made["registry"]) or {"kind": "entry", "registry": name}
        case "validate_effects":
            allowed, registry = validator(SCHEMA_EXTRACT)
            return {"kind": "list", "item": {"kind": "entry", "registry": registry_name(registry), "options": allowed}}
        case "validate_triggers":
            triggers = sys.modules[validator.__module__].TRIGGER_REGISTRY
            schema = made["base_schema"].extend({cv.Optional(key): valid for key, (_, valid) in triggers.items()})
            return describe(schema)
        case "_schema_creator" | "_internal_number_creator":
            return probing.pin_taken(validator)
    return extracted(validator) if "SCHEMA_EXTRACT" in validator.__code__.co_names else None


def entity_with_entry(registry):
    """A remote receiver's sensor has its own settings, and beside them one protocol's."""
    base = describe(registry.base_schema)
    if not any(key["key"] == "name" for key in base.get("keys", [])):
        return None
    entries = [
        {**describe(registry[key].raw_schema), "key": key} for key in sorted(registry, key=lambda key: key != "nec")
    ]
    id_ = {"kind": "id", "key": "id", "class": class_name(next(iter(registry.values())).type_id), "generated": True}
    own = [key for key in base["keys"] if key["key"] != "id"]
    return {**base, "keys": [id_, *own, *entries], "exactlyOne": [[entry["key"] for entry in entries]]}


def extracted(validator):
    """Some validators say what they hide when they are asked."""
    try:
        hidden = validator(SCHEMA_EXTRACT)
    except Exception:
        return None
    if isinstance(hidden, cg.MockObjClass):
        return {"kind": "ref", "class": class_name(hidden), "loose": True}
    if isinstance(hidden, (dict, list, tuple)) and not isinstance(hidden, Registry):
        if all(plain(key) is not None for key in hidden):
            return {**choice(hidden), "loose": True}
    return {**describe(hidden), "loose": True} if isinstance(hidden, dict) or callable(hidden) else None


def special_pin(field, validator):
    """Its `gpios` are filled in for each chip later."""
    pin = {**field, "gpios": {}}
    special_pins.append((pin, validator))
    return pin


def probed(validator):
    """What is found so may be only one of the forms that it takes."""
    if pin := probing.pin_taken(validator):
        return special_pin(pin, validator)
    field = probing.scalar_taken(validator)
    if field["kind"] in ("any", "file") and (inner := probing.inner_schema(validator)) is not None:
        field = describe(inner) if field["kind"] == "any" else field
    elif "class" in field:
        field["class"] = class_name(field["class"])
    elif "options" in field:
        field = choice(field["options"])
    return {**field, "loose": True}


def group(schema):
    keys, rules = [], {}
    for marker, validator in schema.items():
        name = plain(getattr(marker, "schema", marker))
        field = isinstance(name, str) and (ANY if name in ENDLESS else describe(validator))
        if field and name == "file":
            # It may also be fetched from elsewhere, which Wirebench leaves to hand-written YAML.
            field = {"kind": "file", "loose": True}
        if not isinstance(name, str):
            rules["loose"] = True
        elif field and not (field["kind"] == "id" and name in ("trigger_id", "automation_id", "type_id", "mqtt_id")):
            keys.append({**field, "key": name, **marked(marker)})
            if isinstance(marker, vol.Exclusive):
                rules.setdefault("exclusive", {}).setdefault(marker.group_of_exclusion, []).append(name)
    exclusive = [names for names in rules.pop("exclusive", {}).values() if len(names) > 1]
    return {"kind": "group", "keys": keys, **rules, **({"atMostOne": exclusive} if exclusive else {})}


def marked(marker):
    default = getattr(marker, "default", vol.UNDEFINED)
    default = vol.UNDEFINED if default is vol.UNDEFINED else default()
    facts = {
        "required": isinstance(marker, vol.Required) and default is vol.UNDEFINED,
        # ESPHome makes up such an id, and finds such a reference by its class.
        "generated": isinstance(marker, cv.GenerateID),
        "advanced": plain(getattr(marker, "visibility", None)) in ("advanced", "yaml_only"),
    }
    shown = {"default": plain(default)} if plain(default) is not None else {}
    return {**{key: True for key, value in facts.items() if value}, **shown}


def all_of(validators):
    """The first that has a kind gives it, and the others can only narrow it."""
    steps = [each for each in validators if not isinstance(each, (vol.Range, vol.Length)) and not is_guard(each)]
    known = [each for each in steps if declared(each)]
    field = next((found for each in known or steps if (found := describe(each)) is None or found["kind"] != "any"), ANY)
    if field is None:
        return {"kind": "refused"}
    if field["kind"] == "pin" and len(steps) > 1:
        field = special_pin(field, vol.All(*steps))
    # Code that comes first may take other forms, or other keys.
    is_loose = known and steps[0] is not known[0] and not isinstance(steps[0], SENSITIVE)
    return limited({**field, "loose": True} if is_loose else field, validators)


def is_guard(validator):
    name = getattr(validator, "__qualname__", "")
    return name.startswith(("only_", "require", "conflicts_with", "has_"))


def limited(field, validators):
    for each in validators:
        rule = KEY_RULES.get(getattr(each, "__qualname__", "").partition(".")[0])
        if rule and "keys" in field:
            field = {**field, rule: [*field.get(rule, []), list(inspect.getclosurevars(each).nonlocals["keys"])]}
        is_count = isinstance(each, vol.Length) and field["kind"] in ("list", "text")
        if is_count or (isinstance(each, vol.Range) and field["kind"] in ("integer", "number", "quantity")):
            bounds = {"min": plain(each.min), "max": plain(each.max)}
            field = {**field, **{key: value for key, value in bounds.items() if isinstance(value, (int, float))}}
    return field


def any_of(validators):
    """The richest of its forms."""
    order = ["variants", "group", "pin", "ref", "list", "duration", "quantity", "number", "integer", "choice", "text"]
    forms = [field for each in validators if each is not None and each is not cv.none and (field := describe(each))]
    forms.sort(key=lambda field: order.index(field["kind"]) if field["kind"] in order else len(order))
    return {**(forms[0] if forms else ANY), "loose": True}
