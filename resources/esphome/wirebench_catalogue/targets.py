"""Makes ESPHome's validators answer as they would for one chip."""

from esphome import loader
from esphome.components.esp32.const import VARIANTS
from esphome.config import path_context
from esphome.core import CORE

FIRST = "esp32"
ARDUINO = "arduino"
CHIPS = [FIRST, *sorted(variant.lower() for variant in VARIANTS if variant.lower() != FIRST), "esp8266"]


def select(target):
    """A chip, or `ARDUINO` for the first of them under that framework."""
    CORE.data.clear()
    CORE.data["core"] = {}
    CORE.toolchain = None
    section = "esp8266" if target == "esp8266" else "esp32"
    config = {"board": "esp12e"} if section == "esp8266" else {"variant": FIRST if target == ARDUINO else target}
    if target == ARDUINO:
        config["framework"] = {"type": ARDUINO}
    CORE.raw_config = {"esphome": {"name": CORE.name}, section: config}
    path_context.set([])
    CORE.config = {**CORE.raw_config, section: loader.get_component(section).config_schema(dict(config))}
    # What a component needs beside it is added by whoever adds the component.
    CORE.loaded_integrations = {section, "wifi", "network", "logger", "psram", "time", "api"}
