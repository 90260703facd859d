"""Makes the twin tell when an action of a rule runs. Wirebench names each by its place in the YAML."""

import json
import os

from esphome import automation
import esphome.config_validation as cv
from esphome.core import CORE, ID, Lambda

from .plan import mappings_in

WATCHED_STEP = cv.Schema(
    {cv.Required("file"): str, cv.Required("line"): int, cv.Required("column"): int, cv.Required("keys"): [str]}
)


def place_of(step):
    """Validation makes new mappings, but keeps their keys, which know where they were read."""
    names = step if isinstance(step, dict) and "type_id" in step else []
    mark = next((name.esp_range.start_mark for name in names if getattr(name, "esp_range", None)), None)
    return mark and (os.path.realpath(mark.document), mark.line, mark.column)


def report_steps(config, watched):
    """Puts a lambda before each watched action."""
    keys = {
        (os.path.realpath(CORE.relative_config_path(step["file"])), step["line"], step["column"]): step["keys"]
        for step in watched
    }
    lists = [value for mapping in mappings_in(config) for value in mapping.values() if isinstance(value, list)]
    made = 0
    for steps in {id(each): each for each in lists}.values():
        for index in reversed(range(len(steps))):
            if found := keys.get(place_of(steps[index])):
                made += 1
                type_id = ID(f"wirebench_step_{made}", is_declaration=True, type=automation.LambdaAction)
                code = "".join(f"wirebench_twin::ran({json.dumps(key)});" for key in found)
                steps.insert(index, {"lambda": Lambda(code), "type_id": type_id})
