"""Compiles the sources that most twins have as two files, since even an empty one costs a third of a second."""

import importlib

from esphome.helpers import write_file_if_changed

# Folders whose private names are known not to collide. Any other component's files are compiled one by one.
BUNDLES = {
    "core": """core host logger md5 sha256 json network safe_mode script socket ota esphome
        template time status uptime deep_sleep servo thermostat bang_bang climate_ir dfplayer nfc""",
    "entities": """mqtt wirebench_twin wirebench_stamp wirebench_report sensor binary_sensor text_sensor switch
        button number select output light gpio alarm_control_panel climate cover event fan lock media_player text
        update valve water_heater""",
}
# It changes with every build.
ALONE = "build_info_data.cpp"


def folder_of(file, root):
    parts = [part for part in file.relative_to(root).parts if part != "components"]
    return parts[1] if parts[0] == "esphome" and file.suffix == ".cpp" and file.name != ALONE else None


def bundled(files, root):
    paths = [root / f"bundle_{name}.cpp" for name in BUNDLES]
    left = [file for file in files if file not in paths]
    for path, folders in zip(paths, BUNDLES.values(), strict=True):
        members = [file for folder in folders.split() for file in left if folder_of(file, root) == folder]
        # A `using namespace` reaches into the files after it.
        members.sort(key=lambda file: b"using namespace" in file.read_bytes())
        # Each file has a log tag of its own, under the same name.
        parts = [
            f'#define TAG TAG_{at}\n#include "{file.relative_to(root).as_posix()}"\n#undef TAG\n'
            for at, file in enumerate(members)
        ]
        write_file_if_changed(path, "".join(parts))
        left = [file for file in left if file not in members]
    return [*paths, *left]


def compile_in_bundles():
    try:
        build = importlib.import_module("esphome.build_gen.host")
        collect = build.collect_sources
    except (ImportError, AttributeError):
        # Another version of ESPHome compiles in its own way.
        return
    build.collect_sources = lambda root: bundled(collect(root), root)
