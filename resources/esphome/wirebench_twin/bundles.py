"""Compiles the sources that most twins have as two files, since even an empty one costs a third of a second."""

import importlib

from esphome.helpers import write_file_if_changed

# Folders whose private names are known not to collide. Any other component's files are compiled one by one.
BUNDLES = {
    "core": "core host logger md5 sha256 json network safe_mode script socket ota esphome",
    "entities": "mqtt wirebench_twin sensor binary_sensor text_sensor switch button number select output light gpio",
}
# It changes with every build.
ALONE = "build_info_data.cpp"


def bundle_of(file, root):
    parts = [part for part in file.relative_to(root).parts if part != "components"]
    if parts[0] != "esphome" or file.suffix != ".cpp" or file.name == ALONE:
        return None
    # That would reach into the files after it.
    if "using namespace" in file.read_text(encoding="utf-8"):
        return None
    return next((name for name, folders in BUNDLES.items() if parts[1] in folders.split()), None)


def bundled(files, root):
    paths = {name: root / f"bundle_{name}.cpp" for name in BUNDLES}
    members = {}
    for file in files:
        if file not in paths.values():
            members.setdefault(bundle_of(file, root), []).append(file)
    for name, path in paths.items():
        # Each file has a log tag of its own, under the same name.
        parts = [
            f'#define TAG TAG_{at}\n#include "{file.relative_to(root).as_posix()}"\n#undef TAG\n'
            for at, file in enumerate(members.get(name, []))
        ]
        write_file_if_changed(path, "".join(parts))
    return [*paths.values(), *members[None]]


def compile_in_bundles():
    try:
        build = importlib.import_module("esphome.build_gen.host")
        collect = build.collect_sources
    except (ImportError, AttributeError):
        # Another version of ESPHome compiles in its own way.
        return
    build.collect_sources = lambda root: bundled(collect(root), root)
