"""Has firmware tell its version and build, over whichever of the native API and MQTT it has, with no change to its YAML."""

import esphome.codegen as cg
from esphome.components import text_sensor
import esphome.config_validation as cv
from esphome.core import CORE

Report = cg.esphome_ns.namespace("wirebench_report").class_("Report", cg.Component)


def AUTO_LOAD():
    return ["text_sensor"] if "api" in CORE.raw_config else []


def CONFIG_SCHEMA(config):
    config = cv.Schema(
        {
            cv.GenerateID(): cv.declare_id(Report),
            cv.Required("version"): cv.string_strict,
            cv.Required("build"): cv.string_strict,
            cv.Required("sensor"): cv.string_strict,
        }
    )(config)
    name = config.pop("sensor")
    if "api" not in CORE.raw_config:
        return config
    sensor = {"name": name, "disabled_by_default": True, "entity_category": "diagnostic"}
    sensor = text_sensor.text_sensor_schema(text_sensor.TextSensor)(sensor)
    # MQTT has topics of its own for this.
    sensor.pop("mqtt_id", None)
    return {**config, "sensor": sensor}


async def to_code(config):
    report = cg.new_Pvariable(config["id"], config["version"], config["build"])
    await cg.register_component(report, {})
    if "sensor" in config:
        cg.add(report.set_sensor(await text_sensor.new_text_sensor(config["sensor"])))
