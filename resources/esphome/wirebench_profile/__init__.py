"""Writes what a configuration means, as ESPHome has resolved it, to profile.json, and ends the program.

It knows no kind of entity. What each setting means is said in src/shared/profile/kinds.
"""

from collections import defaultdict
import json
import math
import os
import re

from esphome import loader
from esphome.__main__ import generate_cpp_contents
import esphome.codegen as cg
import esphome.config_validation as cv
from esphome.const import __version__
from esphome.core import CORE, ID, Lambda, TimePeriod
from esphome.core.entity_helpers import get_base_entity_object_id
import esphome.final_validate as fv

CONFIG_SCHEMA = cv.Schema({})


def is_automation(key):
    return bool(re.fullmatch(r"then|on_\w+|\w+_action", str(key)))


def plain(value, depth=0):
    """As JSON. A time is in seconds, a C++ name has no namespace, and what is neither data nor a name is `true`."""
    if isinstance(value, TimePeriod):
        return value.total_microseconds / 1e6
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, (ID, cg.MockObj)):
        return str(value).rpartition("::")[2]
    if value is None or isinstance(value, (bool, int, str)):
        return value
    if isinstance(value, (list, tuple, set)) and depth < 4:
        return [plain(item, depth + 1) for item in value]
    if isinstance(value, dict) and depth < 4:
        return {str(key): is_automation(key) or plain(item, depth + 1) for key, item in value.items()}
    return "lambda" if isinstance(value, Lambda) else True


def entities_in(value, driver=None):
    """Each entity, after the entry that it is part of. Only an entity can be disabled by default."""
    if isinstance(value, list):
        for item in value:
            yield from entities_in(item, driver)
    elif isinstance(value, dict):
        if "disabled_by_default" in value and isinstance(value.get("id"), ID):
            yield driver or value, value
        for key, item in value.items():
            if not is_automation(key):
                yield from entities_in(item, driver or value)


def kind_of(section, entity):
    type_ = entity["id"].type
    for each in [type_, *type_._parents]:
        if any(str(parent) == str(cg.EntityBase) for parent in each._parents[:1]) and str(each).count("::") == 1:
            namespace = str(each).partition("::")[0].rstrip("_")
            if loader.get_component(namespace).is_platform_component:
                return str(entity["type"]).lower() if namespace == "datetime" else namespace
    return section


def calls_by_id(config):
    """The calls that ESPHome's C++ would make on each object. A driver states ranges and options only there."""
    calls = defaultdict(lambda: defaultdict(list))
    call = cg.MockObj.__call__

    def recording(self, *arguments):
        id_, _, method = str(self).partition("->")
        if method:
            calls[id_][method.rpartition(".")[2]] += [plain(argument) for argument in arguments]
        return call(self, *arguments)

    cg.MockObj.__call__ = recording
    if "select" in config:
        select = loader.get_component("select").module
        set_up = select.setup_select_core_

        # They go into a table, which the call only points at.
        async def with_options(var, entry, *, options):
            calls[str(var)]["set_options"] = plain(list(options))
            await set_up(var, entry, options=options)

        select.setup_select_core_ = with_options
    CORE.config = config
    generate_cpp_contents(config)
    return calls


def describe(config):
    calls = calls_by_id(config)
    sub_devices = {str(device["id"]): device["name"] for device in config["esphome"].get("devices", [])}

    def describe_entity(section, driver, entity):
        # With no name at all, it is called after whichever device runs it.
        name = str(entity.get("name") or sub_devices.get(str(entity.get("device_id"))) or CORE.friendly_name or "")
        timing = {key: driver[key] for key in ("update_interval", "warmup_time") if key in driver}
        return {
            "kind": kind_of(section, entity),
            "id": str(entity["id"]),
            "name": name,
            # The firmware goes by bytes, and ESPHome's Python by characters.
            "objectId": name and get_base_entity_object_id(name.encode().decode("ascii", "replace"), None),
            "platform": driver.get("platform", section),
            "ancestors": plain(entity.get("output_id", entity["id"]).type._parents),
            "settings": plain({**timing, **entity}),
            "calls": calls[str(entity["id"])],
        }

    mqtt = config.get("mqtt")
    return {
        "esphome": __version__,
        "name": CORE.name,
        "mqtt": mqtt
        and {
            "broker": str(mqtt["broker"]),
            "port": mqtt["port"],
            "prefix": mqtt["topic_prefix"],
            "hasUsername": bool(mqtt.get("username")),
        },
        "hardware": {
            CORE.target_platform: {key: config[CORE.target_platform].get(key) for key in ("board", "variant")}
        },
        "hasApi": "api" in config,
        "isOtaProtected": any(entry.get("password") or "encryption" in entry for entry in config.get("ota", [])),
        "entities": [
            describe_entity(section, driver, entity)
            for section, value in config.items()
            for driver, entity in entities_in(value)
            if not entity.get("internal")
        ],
    }


class Describe:
    priority = -1000

    def run(self, config):
        if config.errors:
            return
        CORE.relative_config_path("profile.json").write_text(json.dumps(describe(config)), encoding="utf-8")
        # Going on would print the whole configuration, secrets and all.
        os._exit(0)


def FINAL_VALIDATE_SCHEMA(_):
    fv.full_config.get().add_validation_step(Describe())
