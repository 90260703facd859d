"""Writes the facts of every component of the ESPHome that runs it to a JSON file, and ends the program.

Only keys, types, limits and defaults are taken. src/shared/definitions/esphome/field.ts describes the result.
"""

import json
import logging
import os
import socket
import time

from esphome import automation
import esphome.config_validation as cv
from esphome.const import __version__
from esphome.core import CORE
import esphome.final_validate as fv

from . import components, fields, targets

CONFIG_SCHEMA = cv.Schema({cv.Optional("file", default="catalogue.json"): cv.string})


def numbered(catalogue):
    """Most fields occur many times, so each is written once and the others point at it."""
    numbers, known = {}, {}

    def number(field):
        if id(field) not in known:
            flat = dict(field)
            if "item" in flat:
                flat["item"] = number(flat["item"])
            for key in ("keys", "variants"):
                if key in flat:
                    flat[key] = [number(inner) for inner in flat[key]]
            known[id(field)] = numbers.setdefault(json.dumps(flat, sort_keys=True), len(numbers))
        return known[id(field)]

    return {
        **catalogue,
        "components": [{**each, "field": number(each["field"])} for each in catalogue["components"]],
        "registries": {name: [number(field) for field in entries] for name, entries in catalogue["registries"].items()},
        "fields": [json.loads(text) for text in numbers],
    }


def describe():
    manifests = components.load_all()
    targets.select(targets.FIRST)
    fields.registry_name(automation.ACTION_REGISTRY)
    fields.registry_name(automation.CONDITION_REGISTRY)
    described = components.describe_all(manifests)
    return {
        "version": __version__,
        "components": described,
        "registries": fields.registries(),
        "classes": dict(sorted(fields.ancestors.items())),
    }


def refuse_connection(*_):
    raise OSError("The catalogue is made with no network")


class Write:
    priority = -1000

    def __init__(self, path):
        self.path = path

    def run(self, _):
        # Some validators download what they are given.
        socket.getaddrinfo = socket.socket.connect = refuse_connection
        time.sleep = lambda _: None
        os.environ["GIT_ALLOW_PROTOCOL"] = "none"
        logging.disable(logging.CRITICAL)
        text = json.dumps(numbered(describe()), separators=(",", ":"), ensure_ascii=False, allow_nan=False)
        # A line for each entry, so that two versions can be compared.
        self.path.write_text(text.replace('},{"', '},\n{"') + "\n", encoding="utf-8")
        os._exit(0)


def FINAL_VALIDATE_SCHEMA(config):
    fv.full_config.get().add_validation_step(Write(CORE.relative_config_path(config["file"])))
