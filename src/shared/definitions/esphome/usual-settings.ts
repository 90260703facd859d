import type { Params } from '../part';
import { OPEN } from './filling';

const { pin, ref } = OPEN;
const STRIP = { num_leds: 8 };
const LORA = { frequency: '868MHz' };
const HOME_ASSISTANT = Object.fromEntries(
  ['binary_sensor', 'button', 'number', 'select', 'sensor', 'switch', 'text', 'text_sensor'].map((kind) => [
    `${kind}.homeassistant`,
    { entity_id: `${kind === 'text_sensor' ? 'sensor' : kind}.example` },
  ]),
);

/**
 * A starter is the least that a schema accepts. These are laid over it, where the module that people buy needs other
 * values, or where only ESPHome's last check would refuse it. Undefined takes a key away.
 */
export const USUAL_SETTINGS: Record<string, Params> = {
  ...HOME_ASSISTANT,
  ads1115: { address: 0x48 },
  color: { hex: 'FFFFFF' },
  esphome: { name: undefined, build_path: undefined },
  ethernet: {
    type: 'W5500',
    clk_pin: pin,
    mosi_pin: pin,
    miso_pin: pin,
    cs_pin: pin,
    mdc_pin: undefined,
    mdio_pin: undefined,
    clk: undefined,
  },
  esp_ldo: { channel: 3, voltage: '2.5V' },
  globals: { type: 'int' },
  i2s_audio: { i2s_lrclk_pin: pin, i2s_bclk_pin: pin },
  mqtt: { broker: undefined },
  spi: { mosi_pin: pin },
  sprinkler: { main_switch: undefined, valves: [{ valve_switch: {}, valve_switch_id: ref, run_duration: '5min' }] },
  sx126x: { ...LORA, hw_version: 'sx1262' },
  sx127x: { ...LORA, dio0_pin: pin, preamble_size: 8 },
  uart: { baud_rate: 9600, rx_pin: pin },
  'button.ld6002b': { apply_area: undefined },
  'climate.gree': { model: 'yan' },
  'climate.thermostat': { min_idle_time: '30s', min_cooling_off_time: '5min', min_cooling_run_time: '5min' },
  'display.it8951': { dimensions: { width: 960, height: 540 } },
  'display.ili9xxx': { model: 'ILI9341', invert_colors: false },
  'display.mipi_spi': { model: 'ILI9341', dimensions: undefined, dc_pin: pin, cs_pin: pin },
  'display.ssd1306_i2c': { model: 'SSD1306_128X64' },
  'display.ssd1306_spi': { model: 'SSD1306_128X64' },
  'display.st7789v': { model: 'ADAFRUIT_RR_280X240', dc_pin: pin, reset_pin: pin, cs_pin: pin },
  'event.uart': { event_types: [{ example: 'example' }] },
  'light.esp32_rmt_led_strip': { ...STRIP, chipset: 'WS2812' },
  'light.fastled_clockless': { ...STRIP, chipset: 'WS2812B' },
  'light.neopixelbus': { ...STRIP, variant: 'ws2812x' },
  'microphone.i2s_audio': { adc_type: 'external', adc_pin: undefined, i2s_din_pin: pin },
  'number.template': { min_value: 0, max_value: 100 },
  'sensor.ads1115': { multiplexer: 'A0_GND', gain: '4.096' },
  'sensor.debug': { psram: undefined },
  'sensor.modbus_controller': { register_type: 'holding' },
  'sensor.ntc': { calibration: { b_constant: 3950, reference_temperature: '25°C', reference_resistance: '10kOhm' } },
  'sensor.pmsx003': { type: 'PMSX003' },
  'sensor.resistance': { resistor: '10kOhm' },
  'speaker.i2s_audio': { dac_type: 'external', mode: undefined, i2s_dout_pin: pin },
  'speaker.router': { bits_per_sample: 16, sample_rate: 16_000 },
  'stepper.a4988': { max_speed: 250 },
  'touchscreen.xpt2046': { calibration: { x_min: 280, x_max: 3860, y_min: 340, y_max: 3860 } },
};

/** What a module's serial port is set to as it is sold, where ESPHome does not insist on it. */
export const USUAL_SERIAL: Record<string, Params> = {
  dsmr: { baud_rate: 115_200, rx_buffer_size: 1700 },
  emontx: { baud_rate: 115_200, rx_buffer_size: 2048 },
  ld2410: { baud_rate: 256_000 },
  ld2412: { baud_rate: 115_200 },
  ld2450: { baud_rate: 256_000 },
  teleinfo: { baud_rate: 9600, data_bits: 7, parity: 'EVEN' },
  'sensor.pmsx003': { baud_rate: 9600 },
  'sensor.pzemac': { baud_rate: 9600 },
};

/** Those for which ESPHome's 50 kHz is too fast. */
export const SLOW_I2C: Record<string, string> = { 'sensor.ags10': '15kHz' };

/** Sections that are needed by way of a default. */
export const ALSO_NEEDS: Record<string, string[]> = { esp32_camera: ['psram'] };

/** What no form can supply, and no schema tells. */
export const CAVEATS: [types: RegExp, caveat: string][] = [
  [/^bme68x_bsec2/, "ESPHome downloads Bosch's calibration data for it, so its first check needs the internet."],
  [/\.sdl$/, 'It draws in a window of a computer, and needs the SDL2 library there. A board cannot run it.'],
  [
    /^display\.inkplate$/,
    'Its model fixes its pins, which are not drawn or checked here. Choose the board that it is built into.',
  ],
  [/^touchscreen\.gsl3670$/, "ESPHome downloads its controller's firmware, so its first check needs the internet."],
  [/^light\.mipi_spi$/, 'It needs a display of a model that takes its brightness over SPI, such as an AMOLED.'],
  [/^mapping$/, 'It needs the kind of value that it maps to, and its entries.'],
];

/** Sections that every definition has, or that one of our own parts writes. Such a part adds to them, so it lacks nothing. */
export const isAddition = (type: string) => /^(esphome|esp32|esp8266|logger|wifi|mqtt)$/.test(type);
