"""Plans the stand-in for one driver. The classes are in stand_ins.h."""

import json

from esphome import automation
import esphome.codegen as cg
from esphome.core import ID
from esphome.loader import get_component

from .pins import gpio_of
from .plan import inherits, is_automation, mappings_in, name_of, twin_ns

Driver = twin_ns.class_("Driver", cg.PollingComponent)

# What a sensor reads until it is set, by its unit. Any other reads 0.
AT_REST = {"°C": 21, "%": 50, "lx": 300, "ppm": 450, "hPa": 1013, "m": 1, "dBm": -55, "µg/m³": 5, "µS/cm": 400}
TAG_READERS = {"pn532_i2c", "pn532_spi", "pn7150_i2c", "pn7160_i2c", "pn7160_spi", "rc522_i2c", "rc522_spi"}


def esphome(name):
    """Loaded only when needed, since each takes time."""
    return get_component(name).module


def is_a(id_, name):
    """Whether the id's class is, or derives from, the one of this C++ name."""
    return inherits(id_, cg.MockObjClass(name, parents=()))


class StandIn:
    """Takes over the ids that a driver's entry declares."""

    def __init__(self, plan, domain, component, entry):
        self.plan, self.domain, self.component, self.entry = plan, domain, component, entry
        self.makers = []
        self.driver = None
        self.sources = set()
        self.triggers = set()

        for inner in mappings_in(entry, skip=is_automation):
            id_ = inner.get("id")
            if isinstance(id_, ID) and id_.is_declaration:
                self.plan_part(inner, id_)
        plan.jobs.append((self.to_code,))

    async def to_code(self):
        for make in self.makers:
            await make()

    def becomes(self, id_, name, *parents, source=None):
        self.plan.retype(
            id_, twin_ns.class_(name, *(cg.MockObjClass(p, parents=()) if isinstance(p, str) else p for p in parents))
        )
        if source:
            self.sources.add(source)

    def polled_by(self):
        """The id of the driver whose interval the entry's readings follow."""
        if self.driver is None:
            self.driver = ID(f"twin_driver_{len(self.plan.jobs)}", is_declaration=True, type=Driver)
            self.plan_driver({**self.entry, "id": self.driver}, self.driver)
        return self.driver

    def plan_part(self, entry, id_):
        is_own = entry is self.entry
        if is_own and self.component in ("wifi", "ethernet"):
            return self.plan_radio(entry, id_)
        if is_own and self.component in TAG_READERS:
            return self.plan_tag_reader(entry, id_)
        if is_own and self.component == "heatpumpir":
            return self.plan_ir_climate(entry, id_)
        if is_a(entry.get("output_id"), "light::AddressableLight"):
            return self.plan_strip(entry)
        for name, plan_it in (
            ("sensor::Sensor", self.plan_sensor),
            ("binary_sensor::BinarySensor", self.plan_binary_sensor),
            ("text_sensor::TextSensor", self.plan_text_sensor),
            ("switch_::Switch", self.plan_switch),
            ("number::Number", self.plan_number),
            ("select::Select", self.plan_select),
            ("button::Button", self.plan_button),
            ("update::UpdateEntity", self.plan_update),
            ("media_player::MediaPlayer", self.plan_media_player),
            ("output::BinaryOutput", self.plan_output),
            ("time::RealTimeClock", self.plan_clock),
            ("uart::UARTComponent", self.plan_serial_port),
            ("remote_base::RemoteTransmitterBase", self.plan_transmitter),
            ("display::Display", self.plan_display),
        ):
            if is_a(id_, name):
                return plan_it(entry, id_)
        if is_own or (id_.is_manual and not is_a(id_, "display::DisplayPage")):
            self.plan_driver(entry, id_)
        else:
            self.plan.types.setdefault(id_.id, None)

    def plan_driver(self, entry, id_):
        self.plan.retype(id_, Driver)
        self.driver = self.driver or id_

        async def make():
            await register(cg.new_Pvariable(id_), entry)

        self.makers.append(make)

    def plan_entity(self, entry, id_, name, domain, then=None, **options):
        """`then` gets the entity once ESPHome's own code has given it its name, filters and automations."""
        module = esphome(domain)
        self.becomes(id_, name, getattr(module, name.replace("PulseCounter", "Sensor")), Driver)
        if entry is self.entry:
            self.driver = id_

        async def make():
            var = cg.new_Pvariable(id_)
            await register(var, entry)
            if then:
                await then(var)

        self.makers.append(make)

        # On its own, since its automations may wait for an id that this driver has yet to make.
        async def dress():
            await getattr(module, f"register_{domain}")(await cg.get_variable(id_), entry, **options)

        self.plan.jobs.append((dress,))

    def plan_reading(self, entry, id_, name, domain, kind, initial, **more):
        endpoint = self.plan.endpoint_of(domain, entry)
        self.plan.add_input(endpoint, name_of(entry) or self.component, kind, initial, **gpio_of(entry), **more)
        driver = id_ if entry is self.entry else self.polled_by()

        async def then(var):
            cg.add(var.read_from(await cg.get_variable(driver), endpoint, json.dumps(initial)))

        self.plan_entity(entry, id_, name, domain, then)

    def plan_sensor(self, entry, id_):
        # With filters, the unit is that of what they make of the reading.
        unit = "V" if self.component == "adc" else None if entry.get("filters") else entry.get("unit_of_measurement")
        counts = self.component in ("pulse_counter", "pulse_meter")
        if counts and entry is not self.entry:
            return self.plan_total(entry, id_)
        name = "PulseCounter" if counts else "Sensor"
        self.plan_reading(entry, id_, name, "sensor", "number", AT_REST.get(unit, 0), unit=unit)

    def plan_total(self, entry, id_):
        endpoint = self.plan.endpoint_of("sensor", entry)
        self.plan.add_input(endpoint, name_of(entry), "number", 0, unit="pulses")

        async def then(var):
            cg.add((await cg.get_variable(self.driver)).count_into(var, endpoint))

        self.plan_entity(entry, id_, "Sensor", "sensor", then)

    def plan_binary_sensor(self, entry, id_):
        self.plan_reading(entry, id_, "BinarySensor", "binary_sensor", "binary", False)

    def plan_text_sensor(self, entry, id_):
        self.plan_reading(entry, id_, "TextSensor", "text_sensor", "text", "")

    def plan_switch(self, entry, id_):
        self.plan_entity(entry, id_, "Switch", "switch")

    def plan_button(self, entry, id_):
        self.plan_entity(entry, id_, "Button", "button")

    def plan_update(self, entry, id_):
        self.plan_reading(entry, id_, "UpdateEntity", "update", "text", "")

    def plan_media_player(self, entry, id_):
        self.plan_entity(entry, id_, "MediaPlayer", "media_player")

    def plan_number(self, entry, id_):
        bounds = {key: entry.get(key, usual) for key, usual in {"min_value": 0, "max_value": 100, "step": 1}.items()}
        self.plan_entity(entry, id_, "Number", "number", **bounds)

    def plan_select(self, entry, id_):
        options = entry.get("options") or entry.get("optionsmap") or ["unknown"]
        if isinstance(options, dict):
            options = [value if isinstance(value, str) else key for key, value in options.items()]
        self.plan_entity(entry, id_, "Select", "select", options=[str(option) for option in options])

    def plan_simple(self, id_, define, arguments, then=None):
        async def make():
            if define:
                cg.add_define(define)
            var = cg.new_Pvariable(id_, *arguments)
            await then(var) if then else await cg.register_component(var, {})

        self.plan.jobs.append((make,))

    def shown(self, entry, id_, kind, pin_key="pin"):
        endpoint = f"{self.domain}/{id_.id}"
        self.plan.add_output(endpoint, name_of(entry) or self.component, kind, **gpio_of(entry, pin_key))
        return endpoint

    def plan_output(self, entry, id_):
        output = esphome("output")
        self.becomes(id_, "Output", output.FloatOutput, Driver)

        async def then(var):
            await cg.register_component(var, {})
            await output.register_output(var, entry)

        self.plan_simple(id_, "USE_OUTPUT", [self.shown(entry, id_, "level")], then)

    def plan_strip(self, entry):
        light, id_ = esphome("light"), entry["output_id"]
        self.becomes(id_, "Strip", light.AddressableLight)
        colours = str(entry.get("channel_colors") or entry.get("type") or "")
        has_white = "W" in colours or bool(entry.get("is_rgbw") or entry.get("is_wrgb"))

        async def then(var):
            await cg.register_component(var, {})
            await light.register_light(var, entry)

        endpoint = self.shown(entry, entry["id"], "colours")
        self.plan_simple(id_, "TWIN_STRIP", [endpoint, entry.get("num_leds", 1), has_white], then)

    def plan_clock(self, entry, id_):
        time = esphome("time")
        self.becomes(id_, "Clock", time.RealTimeClock)
        self.plan.add_input("clock", "Time of day", "clock", "")

        async def then(var):
            await cg.register_component(var, {})
            await time.register_time(var, entry)

        self.plan_simple(id_, None, [], then)

    def plan_serial_port(self, entry, id_):
        self.becomes(id_, "SerialPort", esphome("uart").UARTComponent, cg.Component, source="uart")

        async def then(var):
            await cg.register_component(var, {})
            for key in ("baud_rate", "stop_bits", "data_bits", "parity"):
                if key in entry:
                    cg.add(getattr(var, f"set_{key}")(entry[key]))

        self.plan_simple(id_, "TWIN_SERIAL_PORT", [self.shown(entry, id_, "bytes", "tx_pin")], then)

    def plan_transmitter(self, entry, id_):
        self.becomes(id_, "Transmitter", esphome("remote_base").RemoteTransmitterBase, cg.Component)
        self.plan_simple(id_, "TWIN_TRANSMITTER", [self.shown(entry, id_, "count")])

    def plan_ir_climate(self, entry, id_):
        climate_ir = esphome("climate_ir")
        self.becomes(id_, "IrClimate", climate_ir.ClimateIR)
        entry.pop("receiver_id", None)

        async def then(var):
            await esphome("climate").register_climate(var, entry)
            await climate_ir.register_climate_ir(var, entry)

        self.plan_simple(id_, "TWIN_IR_CLIMATE", [], then)

    def plan_display(self, entry, id_):
        display = esphome("display")
        self.becomes(id_, "Display", display.Display, cg.PollingComponent)

        async def then(var):
            await display.register_display(var, entry)
            if "lambda" in entry:
                cg.add(
                    var.set_writer(
                        await cg.process_lambda(entry["lambda"], [(display.DisplayRef, "it")], return_type=cg.void)
                    )
                )

        self.plan_simple(id_, "TWIN_DISPLAY", [128, 64], then)

    def plan_triggers(self, entry, id_, define, arguments, keys, parameters):
        self.triggers.update(keys)

        async def then(var):
            await register(var, entry)
            for key in keys:
                automations = entry.get(key, [])
                for each in automations if isinstance(automations, list) else [automations]:
                    await automation.build_automation(getattr(var, key)(), parameters, each)

        self.plan_simple(id_, define, arguments, then)

    def plan_radio(self, entry, id_):
        self.becomes(id_, "Radio", Driver)
        self.plan.radios[self.component] = id_
        self.plan_triggers(entry, id_, None, [], ("on_connect", "on_disconnect"), [])

    def plan_tag_reader(self, entry, id_):
        self.becomes(id_, "TagReader", Driver, source="nfc")
        # Where the tag is passed on to a text sensor, that is where people look for it.
        actions = [
            step["text_sensor.template.publish"]
            for step in mappings_in(entry.get("on_tag"))
            if "text_sensor.template.publish" in step
        ]
        shown_by = [
            each for each in self.plan.config.get("text_sensor", []) if actions and each.get("id") == actions[0]["id"]
        ]
        endpoint = self.plan.endpoint_of("text_sensor", shown_by[0]) if shown_by else f"nfc/{id_.id}"
        self.plan.add_input(endpoint, name_of((shown_by or [entry])[0]) or self.component, "tag", "")
        parameters = [(cg.std_string, "x"), (esphome("nfc").NfcTagConstRef, "tag")]
        self.plan_triggers(entry, id_, "TWIN_TAG_READER", [endpoint], ("on_tag", "on_tag_removed"), parameters)


async def register(var, entry):
    """As a component with the driver's interval, and none of its other settings."""
    await cg.register_component(var, {key: entry[key] for key in ("update_interval",) if key in entry})
