"""Gives every pin that real code uses, an expander's too, a level that Wirebench sets or shows."""

from esphome import pins
import esphome.codegen as cg
from esphome.core import ID

from .plan import inherits, mappings_in, name_of, twin_ns

Pin = twin_ns.class_("Pin", cg.InternalGPIOPin)
# An expander's pins are numbered from here, past any chip's own.
FIRST_EXPANDER_PIN = 100


def is_pin(value):
    return isinstance(value, dict) and "number" in value and inherits(value.get("id"), cg.GPIOPin)


def expander_of(pin):
    return next((pin[key].id for key in pins.PIN_SCHEMA_REGISTRY if isinstance(pin.get(key), ID)), None)


def gpio_of(entry, key="pin"):
    """As keys for the manifest: the chip's own pin that the entry is wired to."""
    pin = entry.get(key)
    if is_pin(pin) and not expander_of(pin):
        pin = pin["number"]
    return {"gpio": int(pin)} if isinstance(pin, int) else {}


def pin_name(pin):
    return f"{expander_of(pin)}.{pin['number']}" if expander_of(pin) else f"GPIO{pin['number']}"


def connect_pins(entries, plan):
    """`entries` are those that stay, each with its domain."""
    uses = [(domain, entry, pin) for domain, entry in entries for pin in mappings_in(entry) if is_pin(pin)]
    expander_pins = list(dict.fromkeys(pin_name(pin) for *_, pin in uses if expander_of(pin)))
    # By pin name: the input that drives it, and whether that is on when the pin is low.
    inputs = {}

    # A binary sensor's pin is set under the sensor's endpoint, whatever else reads it.
    for domain, entry, pin in sorted(uses, key=lambda use: use[0] != "binary_sensor"):
        plan.retype(pin["id"], Pin)
        name, gpio = pin_name(pin), gpio_of({"pin": pin})
        if pin["mode"].get("output"):
            inverted = bool(pin.get("inverted"))
            plan.add_output(f"pin/{name}", name_of(entry) or domain, "pin", inverted=inverted, **gpio)
        elif name not in inputs:
            is_sensor = domain == "binary_sensor"
            endpoint = plan.endpoint_of(domain, entry) if is_sensor else f"pin/{name}"
            inverted = bool(pin.get("inverted"))
            inputs[name] = (endpoint, inverted)
            label = name_of(entry) if is_sensor else f"{name_of(entry) or domain} {name}"
            plan.add_input(endpoint, label or name, "binary", False, inverted=inverted, **gpio)

    async def to_code(pin):
        name = pin_name(pin)
        number = FIRST_EXPANDER_PIN + expander_pins.index(name) if expander_of(pin) else pin["number"]
        flags = pins.gpio_flags_expr({key: on for key, on in pin["mode"].items() if key != "analog"})
        var = cg.new_Pvariable(pin["id"], number, name, bool(pin.get("inverted")), flags)
        if name in inputs:
            cg.add(var.follow(*inputs[name]))
        return var

    for key in [*pins.PIN_SCHEMA_REGISTRY, "host"]:
        pins.PIN_SCHEMA_REGISTRY[key] = (to_code, None, None)
    if sleep := plan.config.get("deep_sleep"):
        plan_waking(sleep, inputs, plan)


def plan_waking(sleep, inputs, plan):
    """Each item of `wakesOn` is a set of inputs that together wake the twin. A value of None is any change."""

    def when(pin, is_high):
        endpoint, inverted = inputs[pin_name(pin)]
        return {endpoint: is_high if is_high is None else is_high != inverted}

    async def make(pin, keeps_awake):
        var = await cg.gpio_pin_expression(pin)
        if keeps_awake:
            cg.add(cg.RawExpression(f"{twin_ns}::keep_awake_pin = {var}"))

    wakes_on = plan.manifest["wakesOn"]
    mode = sleep.pop("wakeup_pin_mode", None)
    for pin in (item["pin"] for item in sleep.pop("wakeup_pin", [])):
        wakes_on.append(when(pin, None if mode == "INVERT_WAKEUP" else not pin["inverted"]))
        plan.jobs.append((make, pin, mode == "KEEP_AWAKE"))
    if ext1 := sleep.pop("esp32_ext1_wakeup", None):
        levels = [when(item["pin"], ext1["mode"] == "ANY_HIGH") for item in ext1["pins"]]
        together = {endpoint: value for level in levels for endpoint, value in level.items()}
        wakes_on.extend([together] if ext1["mode"] == "ALL_LOW" else levels)
        plan.jobs.extend((make, item["pin"], False) for item in ext1["pins"])
    sleep.pop("touch_wakeup", None)
    if isinstance(sleep.get("run_duration"), dict):
        sleep["run_duration"] = sleep["run_duration"]["default"]
