"""What a twin will have: the code to make, and the manifest in which it tells Wirebench."""

import re

import esphome.codegen as cg
from esphome.core import CORE, ID
from esphome.core.entity_helpers import get_base_entity_object_id

twin_ns = cg.esphome_ns.namespace("wirebench_twin")


def inherits(id_, parent):
    return hasattr(id_, "type") and isinstance(id_.type, cg.MockObjClass) and id_.type.inherits_from(parent)


def mappings_in(value, skip=lambda key: False):
    """The value if it is a mapping, and every mapping below it."""
    if isinstance(value, dict):
        yield value
        inner = [item for key, item in value.items() if not skip(key)]
    else:
        inner = value if isinstance(value, list) else []
    for item in inner:
        yield from mappings_in(item, skip)


def is_automation(key):
    return bool(re.fullmatch(r"then|on_\w+|\w+_action|filters|effects", str(key)))


def name_of(entry):
    """What its author calls it."""
    id_ = entry.get("id")
    return str(entry.get("name") or "") or (id_.id if isinstance(id_, ID) and id_.is_manual else None)


class Plan:
    def __init__(self, config):
        self.config = config
        self.jobs = []
        # The new type of each id whose driver has gone, by the id's name.
        self.types = {}
        self.radios = {}
        self.manifest = {
            "inputs": [],
            "outputs": [],
            "standIns": [],
            "wakesOn": [],
            "topicPrefix": config.get("mqtt", {}).get("topic_prefix"),
            "keepsValuesWithoutPower": config.get("esp8266", {}).get("restore_from_flash", True),
        }

    def retype(self, id_, type_):
        id_.type = self.types[id_.id] = type_
        if type_.inherits_from(cg.Component):
            CORE.component_ids.add(id_.id)

    def endpoint_of(self, domain, entry):
        topic = entry.get("state_topic")
        if isinstance(topic, str) and topic and "mqtt" in self.config:
            return topic.removeprefix(self.config["mqtt"]["topic_prefix"] + "/")
        # The firmware goes by bytes, and ESPHome's Python by characters.
        name = (entry.get("name") or CORE.friendly_name or "").encode().decode("ascii", "replace")
        return f"{domain.removeprefix('text_')}/{get_base_entity_object_id(name, None)}/state"

    def add_input(self, endpoint, name, kind, initial, **more):
        if all(known["endpoint"] != endpoint for known in self.manifest["inputs"]):
            self.manifest["inputs"].append(dict(endpoint=endpoint, name=name, kind=kind, initial=initial, **more))

    def add_output(self, endpoint, name, kind, **more):
        if all(known["endpoint"] != endpoint for known in self.manifest["outputs"]):
            self.manifest["outputs"].append(dict(endpoint=endpoint, name=name, kind=kind, **more))
