"""A board that keeps its own topics may speak anywhere. Its twin is a device of Wirebench's, and may not."""

import re

from esphome.components.mqtt import validate_config

from .plan import mappings_in

ENTITY_TOPIC = re.compile(r"(\w+_)?(state|command)_topic")


def keep_under_prefix(config):
    mqtt = config["mqtt"]
    prefix = mqtt["topic_prefix"] + "/"
    for key in ("birth_message", "will_message", "shutdown_message", "log_topic"):
        del mqtt[key]
    mqtt.update(validate_config(mqtt))
    for mapping in mappings_in(config):
        for key, topic in list(mapping.items()):
            if not isinstance(topic, str | None) or (topic or "").startswith(prefix):
                continue
            if "mqtt_id" in mapping and ENTITY_TOPIC.fullmatch(key):
                del mapping[key]
            elif key == "topic" and topic:
                mapping[key] = prefix + topic
