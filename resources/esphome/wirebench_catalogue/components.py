"""Describes each component and platform: its settings, what it needs, and the chips that it runs on."""

import inspect
from pathlib import Path
import re

from esphome import loader, pins
from esphome.components import spi, uart
import voluptuous as vol

from . import fields, probing, starters, targets

FOLDER = Path(loader.__file__).parent / "components"
# They shape the file, and are no part of the device.
NO_PARTS = {"substitutions", "packages", "external_components", "dashboard_import"}
MOST_PINS = 64
OTHER_CHIPS = {"rp2", "rp2040", "bk72xx", "rtl87xx", "ln882x", "libretiny", "nrf52", "zephyr", "host"}


def is_chip(type_):
    return type_ in ("esp32", "esp8266", *OTHER_CHIPS)


def load_all():
    """By type, such as `i2c` or `sensor.dht`."""
    names = sorted(path.parent.name for path in FOLDER.glob("*/__init__.py"))
    loaded = {name: manifest for name in ["esphome", *names] if (manifest := loader.get_component(name))}
    domains = [name for name, manifest in loaded.items() if manifest.is_platform_component]
    manifests = {name: each for name, each in loaded.items() if name not in domains and name not in NO_PARTS}
    for name in names:
        for domain in domains:
            if (FOLDER / name / f"{domain}.py").exists() or (FOLDER / name / domain / "__init__.py").exists():
                manifests[f"{domain}.{name}"] = loader.get_platform(domain, name)
    return {type_: each for type_, each in manifests.items() if each and each.config_schema is not None}


def bus_demands(type_, manifest):
    """What its last check asks of its UART or SPI bus. Older drivers say so only in C++."""
    demands = {}

    def record(bus):
        def recorder(_, **arguments):
            demands.update({name: value for name, value in arguments.items() if value and name != "uart_bus"})
            return lambda config: config

        bus.final_validate_device_schema = recorder

    def visit(value, depth=0):
        if inspect.isfunction(value) and value.__qualname__.startswith("final_validate_device_schema"):
            for name, inner in inspect.getclosurevars(value).nonlocals.items():
                if name in ("baud_rate", "data_bits", "parity", "stop_bits", "require_tx", "require_rx") and inner:
                    demands[name] = inner
        if depth < 6:
            for inner in parts_of(value):
                visit(inner, depth + 1)

    check = manifest.final_validate_schema
    visit(check)
    if inspect.isfunction(check):
        record(uart)
        record(spi)
        probing.attempt(check, {})
    source = Path(manifest.module.__file__).parent
    for file in sorted(source.glob("*.cpp")):
        found = re.search(r"check_uart_settings\((\d+)(?:, (\d), \S*PARITY_(\w+))?", file.read_text(encoding="utf-8"))
        if found and type_ != "uart":
            stated = {"baud_rate": int(found[1]), "stop_bits": int(found[2] or 1), "parity": found[3] or "NONE"}
            demands = {**stated, **demands}
    return demands


def parts_of(value):
    if isinstance(value, vol.Schema):
        return list(value.schema.values()) if isinstance(value.schema, dict) else [value.schema]
    if inspect.isfunction(value):
        return list(inspect.getclosurevars(value).nonlocals.values()) if value.__closure__ else []
    return getattr(value, "validators", []) if isinstance(value, vol.All) else []


def expander(name):
    """The pins that it offers to other components."""
    field = starters.chosen(fields.describe(pins.PIN_SCHEMA_REGISTRY[name][1]), {})
    keys = {key["key"]: key for key in field.get("keys", [])}
    if keys.get(name, {}).get("kind") != "ref":
        return None
    modes = [mode["key"] for mode in keys.get("mode", {}).get("keys", [])]

    def accepts(number):
        tried = [{name: "hub", "number": number, "mode": {mode: True}} for mode in modes]
        return any(probing.attempt(pins.PIN_SCHEMA_REGISTRY[name][1], pin) is not probing.REFUSED for pin in tried)

    return {"key": name, "class": keys[name]["class"], "modes": modes, "pins": list(filter(accepts, range(MOST_PINS)))}


def loaded_with(manifest):
    names = manifest.auto_load
    if callable(names):
        names = probing.attempt(lambda _: names(*[{}][: len(inspect.signature(names).parameters)]), None)
    return [] if names is probing.REFUSED else names


def all_loaded_with(manifest):
    names = list(loaded_with(manifest))
    # The list grows as it is read.
    for name in names:
        if other := "." not in name and loader.get_component(name):
            names += [inner for inner in loaded_with(other) if inner not in names]
    return sorted(set(names))


def by_model(validator, field):
    """Displays make a schema for the model that they are given, with that model's pins as defaults."""
    model = next((key for key in field.get("keys", []) if key["key"] == "model"), {})
    schemas = {option: probing.widest_schema(validator, {"model": option}) for option in model.get("options", [])}
    if len({id(schema) for schema in schemas.values()}) < 2 or not all(
        schema is not None for schema in schemas.values()
    ):
        return None
    variants = [{**fields.describe(schema), "key": option} for option, schema in schemas.items()]
    return {"kind": "variants", "by": "model", "variants": variants, "loose": True}


def describe(type_, manifest):
    field = fields.describe(manifest.config_schema)
    if is_chip(type_):
        # Trying its schema makes it the chip.
        targets.select(targets.FIRST)
    if field is None:
        return None
    parent = loader.get_component(type_.rpartition(".")[2])
    is_list = field["kind"] == "list"
    facts = {
        "many": bool("." in type_ or manifest.multi_conf or is_list),
        "needs": sorted({*manifest.dependencies, *loader.get_component(type_.partition(".")[0]).dependencies}),
        "loads": all_loaded_with(manifest),
        "conflicts": sorted(manifest.conflicts_with),
        "bus": bus_demands(type_, manifest) or bus_demands(type_, parent),
    }
    field = field["item"] if is_list else field
    if field.get("loose"):
        field = by_model(manifest.config_schema, field) or field
    if field["kind"] != "variants":
        field = {"keys": [], **field, "kind": "group"}
    return {"type": type_, "field": field, **{key: value for key, value in facts.items() if value}}


def any_pin(conf, _key=None):
    number = conf.get("number")
    return {"inverted": False, **conf, "number": number if isinstance(number, int) else 4}


def try_on(target, described, manifests):
    """Notes whether each runs on the chip, and with which starter."""
    targets.select(target)
    usual = set(probing.gpios_taken(pins.internal_gpio_output_pin_number))
    for pin, validator in fields.special_pins:
        taken = probing.gpios_taken(validator)
        if target != targets.ARDUINO and len(usual - set(taken)) > 2:
            pin["gpios"][target] = taken
    pins.PIN_SCHEMA_REGISTRY.validate = any_pin
    for each in described:
        schema, found = manifests[each["type"]].config_schema, each.setdefault("found", {})
        if is_chip(each["type"]):
            found[target] = ({}, None)
            continue
        if target == targets.ARDUINO and found[targets.FIRST][1] is None:
            continue
        earlier = [value for value, error in found.values() if error is None][:1]
        if earlier and starters.refusal(schema, each["field"], earlier[0], target) is None:
            found[target] = (earlier[0], None)
        elif target != targets.FIRST and not earlier and not starters.is_about_chip(found[targets.FIRST][1]):
            # The search would fail again, unless it is for this chip alone.
            found[target] = (
                found[targets.FIRST][0],
                starters.refusal(schema, each["field"], *found[targets.FIRST][:1], target),
            )
        else:
            found[target] = starters.search(schema, each["field"], target)
    del pins.PIN_SCHEMA_REGISTRY.validate


def settle(each):
    found = each.pop("found")
    working = {target: value for target, (value, error) in found.items() if error is None}
    possible = working or {
        target: value for target, (value, error) in found.items() if not starters.is_about_chip(error)
    }
    if targets.ARDUINO in possible and targets.FIRST not in possible:
        each["arduino"] = True
        possible[targets.FIRST] = possible[targets.ARDUINO]
    each["chips"] = [chip for chip in targets.CHIPS if chip in possible]
    each["starter"] = possible[each["chips"][0]] if each["chips"] else {}
    if others := {chip: possible[chip] for chip in each["chips"] if possible[chip] != each["starter"]}:
        each["starters"] = others


def narrow(described, manifests):
    """A component runs only where all that it needs or loads does."""
    by_type = {each["type"]: each for each in described}
    for _ in range(4):
        for each in described:
            name = each["type"].rpartition(".")[2]
            # What is worked out by code depends on the chip.
            loads = [] if callable(loads := manifests[each["type"]].auto_load) else loads
            for other in [name, *each.get("needs", []), *loads]:
                if other in OTHER_CHIPS:
                    each["chips"] = []
                elif other in ("esp32", "esp8266"):
                    each["chips"] = [chip for chip in each["chips"] if chip.startswith(other)]
                elif other in by_type and by_type[other] is not each and other in [*each.get("needs", []), *loads]:
                    each["chips"] = [chip for chip in each["chips"] if chip in by_type[other]["chips"]]
    for each in described:
        if each["chips"] == targets.CHIPS:
            del each["chips"]


def describe_all(manifests):
    described = [each for type_, manifest in manifests.items() if (each := describe(type_, manifest))]
    expanders = list(filter(None, map(expander, sorted(pins.PIN_SCHEMA_REGISTRY))))
    for each in described:
        own = next((key["class"] for key in each["field"].get("keys", []) if key["key"] == "id" and "class" in key), "")
        for offered in expanders:
            is_its = offered["class"] in [own, *fields.ancestors.get(own, [])] and offered["key"] == each["type"]
            is_its = is_its or (offered["key"] not in manifests and offered["class"] in fields.ancestors.get(own, []))
            if "." not in each["type"] and is_its:
                each["expander"] = {key: value for key, value in offered.items() if key != "class"}
    for target in [*targets.CHIPS, targets.ARDUINO]:
        try_on(target, described, manifests)
    targets.select(targets.FIRST)
    for each in described:
        settle(each)
    narrow(described, manifests)
    return described
