"""Lets one build serve many devices: what differs between them is read from a block that is written into the image.

Wirebench generates the configuration with a placeholder such as `wbstamp-name` wherever a device's own text would be.
The last step of code generation has each C++ literal that holds one filled in at run time.
"""

import re

import esphome.codegen as cg
import esphome.config_validation as cv
from esphome.const import __version__
from esphome.core import CORE, CoroPriority, EsphomeError, coroutine_with_priority
from esphome.cpp_generator import LineComment, statement

stamp_ns = cg.esphome_ns.namespace("wirebench_stamp")

CONFIG_SCHEMA = cv.Schema({cv.GenerateID(): cv.declare_id(stamp_ns.class_("Stamp", cg.Component))})

PLACEHOLDER = "wbstamp-"
STRING = r'"(?:[^"\\\n]|\\.)*"'
# A character is matched too, since it can be a quote.
LITERAL = re.compile(rf"'(?:[^'\\\n]|\\.)'|ESPHOME_F\(({STRING})\)|({STRING})")
NAMING = re.compile(r'App\.pre_setup\("wbstamp-name", \d+,')
# The logger's macros need their format as a literal.
LOGGING = re.compile(r"\bESP_LOG\w+\(")


# Before safe mode can end the set-up early, since an update needs the network then too.
@coroutine_with_priority(CoroPriority.CORE - 0.5)
async def to_code(config):
    await cg.register_component(cg.new_Pvariable(config["id"]), {})
    cg.add_define("USE_WIREBENCH_STAMP")
    is_secure = "certificate_authority" in CORE.config.get("mqtt", {})
    cg.add_define("WIREBENCH_MQTT_SCHEME", "mqtts" if is_secure else "mqtt")
    # ESPHome leaves these out unless the YAML has such a network.
    if "wifi" in CORE.config:
        cg.add_define("USE_WIFI_MULTI_SSID")
        cg.add_define("USE_WIFI_MANUAL_IP")
        # One with more to it than a name and a password stays as it is compiled.
        if any(PLACEHOLDER in each.get("ssid", "") for each in CORE.config["wifi"].get("networks", [])):
            cg.add_define("USE_WIREBENCH_STAMPED_WIFI")
    if "ethernet" in CORE.config:
        cg.add_define("USE_ETHERNET_MANUAL_IP")
    CORE.add_job(fill_literals)


def filled(match):
    text = match[1] or match[2] or ""
    # On an ESP8266, text in flash has a type of its own. What reads it can read memory too.
    cast = "(ProgmemStr) " if match[1] else ""
    return f"{cast}wirebench_stamp::filled({text})" if PLACEHOLDER in text else match[0]


def rewritten(code):
    code = NAMING.sub("App.pre_setup(wirebench_stamp::name(), strlen(wirebench_stamp::name()),", code)
    return "\n".join(line if LOGGING.search(line) else LITERAL.sub(filled, line) for line in code.split("\n"))


@coroutine_with_priority(CoroPriority.FINAL - 2000)
async def fill_literals():
    if not any(NAMING.search(str(each)) for each in CORE.main_statements):
        raise EsphomeError(f"Stamping does not work with ESPHome {__version__}: it names the application otherwise.")
    for statements in (CORE.global_statements, CORE.main_statements):
        for at, each in enumerate(statements):
            code = str(statement(each))
            if PLACEHOLDER in code and not isinstance(each, LineComment):
                statements[at] = cg.RawStatement(rewritten(code))
