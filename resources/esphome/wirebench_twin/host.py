"""Moves a checked configuration from its chip to ESPHome's host platform."""

from contextlib import nullcontext
from dataclasses import dataclass
import importlib.resources
from pathlib import Path

from esphome import loader
from esphome.components import host
from esphome.const import __version__
from esphome.core import CORE, EsphomeError
from esphome.helpers import write_file_if_changed


def own(header):
    return f'#include "esphome/components/wirebench_twin/{header}"'


# Made in copies of the installed ESPHome's files, by component and file.
EDITS = {
    "host": {
        "hal.cpp": {
            '#include "core.h"': f'#include "core.h"\n{own("world.h")}',
            "clock_gettime(CLOCK_MONOTONIC, &spec)": "wirebench_twin::time_since_boot(&spec)",
            "void arch_restart() {": "void arch_restart() {\n  wirebench_twin::restart();",
        },
    },
    "climate_ir": {"climate_ir.h": {'#include "esphome/components/remote_transmitter/remote_transmitter.h"': ""}},
    "json": {"json_util.h": {"#include <ArduinoJson.h>": own("json.h")}},
    # With a clock and a date entity, `time` is also a namespace here.
    "logger": {"logger_host.cpp": {" time(&": " ::time(&"}},
    "md5": {"md5.h": {"#include <openssl/evp.h>": own("digest.h")}},
    "sha256": {"sha256.h": {"#include <openssl/evp.h>": own("digest.h")}},
    "mqtt": {
        "mqtt_client.h": {
            '#include "lwip/ip_addr.h"': own("mqtt_backend.h"),
            "MQTTClientState state_{": "wirebench_twin::MqttBackend mqtt_backend_;\n  MQTTClientState state_{",
        },
        "mqtt_client.cpp": {
            '#include "lwip/dns.h"': "",
            '#include "lwip/err.h"': "",
            "ip.is_set()": "false",
            # A subscription made while offline is retried a second later. No board joins that fast, but a twin does.
            "sub->resubscribe_timeout = now;": "sub->resubscribe_timeout = this->is_connected() ? now : 0;",
        },
    },
}
LEFT_OUT = {"gpio.h", "gpio.cpp"}


@dataclass(frozen=True)
class EditedFile(loader.FileResource):
    copy: Path

    def path(self):
        return nullcontext(self.copy)


class EditedComponent(loader.ComponentManifest):
    @property
    def resources(self):
        return [self.edited(file) for file in super().resources if file.resource not in LEFT_OUT]

    def edited(self, file):
        name = self.package.rpartition(".")[2]
        if not (edits := EDITS[name].get(file.resource)):
            return file
        text = (importlib.resources.files(file.package) / file.resource).read_text(encoding="utf-8")
        for old, new in edits.items():
            if old not in text:
                raise EsphomeError(f"Twins do not work with ESPHome {__version__}: its {file.resource} has changed.")
            text = text.replace(old, new)
        copy = CORE.relative_internal_path("edited", file.resource)
        write_file_if_changed(copy, text)
        return EditedFile(file.package, file.resource, copy)


def move_to_host(config):
    CORE.toolchain = None
    config["host"] = host.CONFIG_SCHEMA({})
    CORE.build_path = CORE.data_dir / "build"
    for name in EDITS.keys() & config.keys():
        loader._COMPONENT_CACHE[name] = EditedComponent(loader.get_component(name).module)
    # `json` asks for ArduinoJson; see json.h.
    CORE.add_library = lambda library: library

    # What only means something to the chip or its toolchain.
    config["esphome"].update(platformio_options={}, libraries=[], name_add_mac_suffix=False)
    config["network"] = {}
    config.setdefault("preferences", {}).pop("rtc_storage", None)
    if "logger" in config:
        config["logger"].pop("hardware_uart", None)
        # At 0 a board keeps its serial port free, and the twin would have no log.
        config["logger"]["baud_rate"] = 115200
    if "socket" in config:
        config["socket"]["implementation"] = "bsd_sockets"
    if "safe_mode" in config:
        config["safe_mode"]["storage"] = "flash"
    for key in ("certificate_authority", "client_certificate", "idf_send_async"):
        config.get("mqtt", {}).pop(key, None)
