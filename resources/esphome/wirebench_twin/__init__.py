"""Builds a board's configuration as a program for this computer.

ESPHome first checks the configuration for its own chip, so every error and default is the real one. A last step of the
validation then moves it to the host platform, and puts stand-ins where it has drivers.
"""

import json

import esphome.codegen as cg
import esphome.config_validation as cv
from esphome.core import CORE, CoroPriority, coroutine_with_priority
import esphome.final_validate as fv

from .bundles import compile_in_bundles
from .host import move_to_host
from .lambda_lines import mend_lambda_lines
from .plan import Plan, twin_ns
from .replacing import replace_drivers
from .rules import WATCHED_STEP, report_steps
from .topics import keep_under_prefix

DOMAIN = "wirebench_twin"

CONFIG_SCHEMA = cv.Schema(
    {
        cv.GenerateID(): cv.declare_id(twin_ns.class_("World", cg.Component)),
        # Given only for `esphome upload`, which needs nothing else changed.
        cv.Optional("upload_port"): cv.port,
        cv.Optional("keep_under_prefix", default=False): cv.boolean,
        cv.Optional("watch", default=[]): [WATCHED_STEP],
    }
)


class MakeTwin:
    priority = -1000

    def run(self, config):
        updates = [entry for entry in config.get("ota", []) if entry["platform"] == "esphome"]
        # Encryption needs a library that would be downloaded.
        for entry in [*updates, config.get("api", {})]:
            entry.pop("encryption", None)
        if port := config[DOMAIN].get("upload_port"):
            for entry in updates:
                entry["port"] = port
            return
        if config[DOMAIN]["keep_under_prefix"]:
            keep_under_prefix(config)
        plan = CORE.data[DOMAIN] = Plan(config)
        plan.manifest["updatePort"] = updates[0]["port"] if updates else None
        mend_lambda_lines(config)
        report_steps(config, config[DOMAIN]["watch"])
        replace_drivers(config, plan)
        move_to_host(config)
        compile_in_bundles()


def FINAL_VALIDATE_SCHEMA(_):
    fv.full_config.get().add_validation_step(MakeTwin())


# Before anything that reads an input, and before safe mode can end the set-up early.
@coroutine_with_priority(CoroPriority.CORE - 0.5)
async def to_code(config):
    plan = CORE.data[DOMAIN]
    await cg.register_component(cg.new_Pvariable(config["id"], json.dumps(plan.manifest)), {})
    cg.add_define("USE_WIREBENCH_TWIN")
    # Enough to tell a crash's lines.
    cg.add_build_flag("-g1")
    cg.add_build_flag("-pthread")
    cg.add_build_flag("-ldl")
    for job in plan.jobs:
        CORE.add_job(*job)
    CORE.add_job(finish)


@coroutine_with_priority(CoroPriority.FINAL - 1000)
async def finish():
    # Those of the drivers, which were never made.
    CORE.component_ids.clear()
    # ESPHome names the build folder after the device. With one name, a definition's devices share their object files.
    CORE.name = "twin"
    # See digest.h.
    CORE.build_flags.discard("-lcrypto")
