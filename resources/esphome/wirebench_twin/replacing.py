"""Takes the drivers out of a checked configuration, and mends what referred to them."""

from esphome import automation, loader
from esphome.core import CORE, ID, Lambda

from .pins import connect_pins, is_pin
from .plan import is_automation, mappings_in, name_of
from .software import SOFTWARE
from .stand_ins import StandIn

# Their code only calls a method that the stand-in has too.
KEPT_ACTIONS = {"pulse_counter.set_total_pulses", "pulse_meter.set_total_pulses"}
RADIO_CALLS = {
    "connected": "return {}->is_connected();",
    "enabled": "return !{}->is_disabled();",
    "enable": "{}->enable();",
    "disable": "{}->disable();",
}


class SourcesOnly(loader.ComponentManifest):
    """For a component whose classes a stand-in derives from."""

    to_code = None
    multi_conf = False


def entries_of(config):
    """Each entry with its domain and its component's name."""
    for domain, section in config.items():
        if domain == "substitutions":
            continue
        is_platform = loader.get_component(domain).is_platform_component
        for entry in section if isinstance(section, list) else [section]:
            if isinstance(entry, dict):
                yield domain, entry["platform"] if is_platform else domain, entry


def references_in(entry):
    """The ids that the entry itself is wired to, as opposed to those that its automations and pins name."""
    for inner in mappings_in(entry, skip=lambda key: is_automation(key) or key == "web_server"):
        for value in [] if is_pin(inner) else inner.values():
            yield from (
                id_
                for id_ in (value if isinstance(value, list) else [value])
                if isinstance(id_, ID) and not id_.is_declaration
            )


def is_broken(reference, plan):
    if reference.id not in plan.types:
        return False
    new_type = plan.types[reference.id]
    return new_type is None or not new_type.inherits_from(reference.type)


def is_software(domain, component, entry):
    if domain != component and domain not in SOFTWARE:
        return False
    if component in SOFTWARE or (component == "uart" and domain != "uart"):
        return True
    # One of the user's own is tried as it is, unless it talks to hardware.
    manifest = loader.get_component(domain) if domain == component else loader.get_platform(domain, component)
    is_external = not manifest.module.__file__.startswith(str(loader.CORE_COMPONENTS_PATH))
    return is_external and not any(is_pin(inner) or "uart_id" in inner for inner in mappings_in(entry))


def replace_drivers(config, plan):
    kept, stand_ins = list(entries_of(config)), []
    drivers = [item for item in kept if not is_software(*item)]
    # What was wired to a driver in a way that its stand-in cannot serve is a driver too.
    while drivers:
        stand_ins += [StandIn(plan, *item) for item in drivers]
        kept = [item for item in kept if all(item[2] is not entry for *_, entry in drivers)]
        drivers = [item for item in kept if any(is_broken(id_, plan) for id_ in references_in(item[2]))]

    gone = {each.component for each in stand_ins} - {component for _, component, _ in kept}
    skipped = {name for *_, entry in entries_of(config) for name in replace_actions(entry, gone, plan)}
    for *_, entry in entries_of(config):
        for inner in mappings_in(entry):
            inner.pop("web_server", None)
    connect_pins([(domain, entry) for domain, _, entry in kept], plan)
    plan.manifest["standIns"] = describe(stand_ins, config)
    plan.manifest["skippedActions"] = sorted(skipped)

    stays = {id(entry) for *_, entry in kept}
    for domain, section in list(config.items()):
        if isinstance(section, list):
            section[:] = [entry for entry in section if id(entry) in stays or not isinstance(entry, dict)]
        if domain not in SOFTWARE and all(domain != name for name, *_ in kept):
            gone.add(domain)
            del config[domain]
        elif domain in gone and not isinstance(section, list):
            del config[domain]
    CORE.loaded_integrations -= gone
    for name in {source for each in stand_ins for source in each.sources} - set(config):
        loader._COMPONENT_CACHE[name] = SourcesOnly(loader.get_component(name).module)
        config[name] = {}


def replace_actions(entry, gone, plan):
    """Puts a lambda where an action or condition needs a real driver, and names those that now do nothing."""
    for step in list(mappings_in(entry)):
        name = next((key for key in step if key != "type_id"), None) if "type_id" in step else None
        is_action = name in automation.ACTION_REGISTRY and step["type_id"].type.inherits_from(automation.Action)
        if name in KEPT_ACTIONS or not (is_action or name in automation.CONDITION_REGISTRY) or "." not in name:
            continue
        references = list(references_in(step[name]))
        component, _, call = name.partition(".")
        if not (
            any(is_broken(id_, plan) for id_ in references)
            if references
            else component in gone or name.startswith("ble.")
        ):
            continue
        if component in plan.radios and call in RADIO_CALLS:
            code = RADIO_CALLS[call].format(f"id({plan.radios[component].id})").replace(")->", ").")
        else:
            code = f'wirebench_twin::skip("{name}");' if is_action else "return false;"
            yield name
        del step[name]
        step["lambda"] = Lambda(code)
        step["type_id"].type = automation.LambdaAction if is_action else automation.LambdaCondition


def describe(stand_ins, config):
    """Those that the author wrote, not what ESPHome loaded for them."""
    written = [each for each in stand_ins if each.domain in CORE.raw_config and each.component != CORE.target_platform]
    listed = [
        {
            "component": each.component if each.component == each.domain else f"{each.domain}.{each.component}",
            "name": name_of(each.entry),
        }
        for each in written
    ]
    if "deep_sleep" in config:
        listed.append({"component": "deep_sleep", "name": name_of(config["deep_sleep"])})
    return listed
