"""Does for each file named what `esphome config` does, and prints one JSON line about it.

ESPHome takes seconds to load and keeps state in globals, so it is loaded once and each file gets a fork.
With --generate it also writes the C++ that it would compile. --load-all pays off for hundreds of files.
"""

import contextlib
import gc
import importlib
import io
import json
import logging
import os
from pathlib import Path
import socket
import sys
import time

from esphome import __main__ as cli, config, loader
from esphome.core import CORE

PRELOADED = "esp32 esp8266 wifi mqtt logger sensor binary_sensor switch light number button climate i2c uart output"


def check(path, generate):
    log = io.StringIO()
    logging.basicConfig(stream=log, level=logging.WARNING, force=True)
    CORE.config_path = Path(path)
    result = {"path": path}
    with contextlib.redirect_stdout(log):
        try:
            CORE.config = result["config"] = config.read_config({}, skip_external_update=True)
            if generate and CORE.config:
                cli.generate_cpp_contents(CORE.config)
                result["cpp"] = CORE.cpp_global_section + CORE.cpp_main_section
        except Exception as error:
            result["config"] = None
            print(repr(error))
    return json.dumps({**result, "log": log.getvalue()}, default=str)


def refuse_connection(*_):
    raise OSError("Tests connect to nothing outside")


# A few components download something to be checked, and wait before they try again.
socket.getaddrinfo = socket.socket.connect = refuse_connection
time.sleep = lambda _: None
for name in PRELOADED.split():
    loader.get_component(name)
if "--load-all" in sys.argv:
    folder = Path(loader.__file__).parent / "components"
    for module in [*folder.glob("*/*.py"), *folder.glob("*/*/__init__.py")]:
        name = ".".join(module.relative_to(folder).with_suffix("").parts).removesuffix(".__init__")
        with contextlib.suppress(ImportError, KeyError):
            importlib.import_module(f"esphome.components.{name}")
# Or each fork would copy all of it, to count references.
gc.freeze()
gc.disable()
for file in [argument for argument in sys.argv[1:] if not argument.startswith("--")]:
    if os.fork() == 0:
        print(check(file, "--generate" in sys.argv), flush=True)
        os._exit(0)
    os.wait()
