"""Has firmware tell its health, over whichever of the native API and MQTT it has, with no change to its YAML.

A configuration that has no version report of Wirebench's gives `version`, and the names of the two text sensors
by which the native API carries that and the health.
"""

import esphome.codegen as cg
from esphome.components import text_sensor
import esphome.config_validation as cv
from esphome.core import CORE

Report = cg.esphome_ns.namespace("wirebench_report").class_("Report", cg.Component)
SENSORS = ("firmware_sensor", "health_sensor")


def has_sensors():
    return "api" in CORE.raw_config and "version" in CORE.raw_config["wirebench_report"]


def AUTO_LOAD():
    return ["text_sensor"] if has_sensors() else []


def hidden_sensor(name):
    settings = {"name": name, "disabled_by_default": True, "entity_category": "diagnostic"}
    sensor = text_sensor.text_sensor_schema(text_sensor.TextSensor)(settings)
    # MQTT has topics of its own for these.
    sensor.pop("mqtt_id", None)
    return sensor


def CONFIG_SCHEMA(config):
    texts = {cv.Inclusive(key, "version"): cv.string_strict for key in ("version", "build", *SENSORS)}
    config = cv.Schema({cv.GenerateID(): cv.declare_id(Report), **texts})(config)
    names = {key: config.pop(key, None) for key in SENSORS}
    return {**config, **{key: hidden_sensor(name) for key, name in names.items() if has_sensors()}}


async def to_code(config):
    report = cg.new_Pvariable(config["id"], config.get("version", ""), config.get("build", ""))
    await cg.register_component(report, {})
    if SENSORS[0] in config:
        cg.add_define("USE_WIREBENCH_SENSORS")
        cg.add(report.set_sensors(*[await text_sensor.new_text_sensor(config[key]) for key in SENSORS]))
