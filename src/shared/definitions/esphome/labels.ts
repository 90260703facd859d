import { capitalise } from '../../text/capitalise';
import type { Category } from '../component';
import { isEntity, type ComponentFacts } from './facts';
import { groupOf, keyIn, type Field, type Path } from './field';
import { isAddition } from './usual-settings';

/** Words that are written otherwise than with a capital letter. */
const SPELLINGS = new Map(
  `ADC API BLE CAN CLK CO CO2 CS CSE DAC DC DHT DNS ESPHome GPIO GPS HTTP I2C I2S ID IP IR LCD LED LEDC LVGL MAC mDNS MIPI
  MISO MOSI MQTT NFC NTC OTA PID PM PSRAM PWM QoS RF RGB RGBW RGBWW RMT RSSI RX SCL SDA SNTP SPI SSID TVOC TX UART UDP URL
  USB UUID UV VOC`
    .split(/\s+/)
    .map((word) => [word.toLowerCase(), word]),
).set('wifi', 'Wi-Fi');

/** A key or a name of ESPHome's, in words: `update_interval`, `sht4x`. */
export function inWords(key: string): string {
  const spelt = (word: string) =>
    SPELLINGS.get(word) ?? (/\d/.test(word) ? word.toUpperCase().replace(/(?<=\d|X)X|X(?=X)/g, 'x') : word);
  return capitalise(
    key
      .replace(/^pm_(\d+)_(\d)/, 'pm$1.$2')
      .split(/[_.]/)
      .map(spelt)
      .join(' ')
      .replace(/^(PM\d+) (\d)/, '$1.$2'),
  );
}

export const labelOfPath = (path: Path) =>
  inWords(path.map((step) => (typeof step === 'number' ? step + 1 : step)).join('_'));

/** Our words for the settings that most components have. */
const HINTS: Record<string, string> = {
  accuracy_decimals: 'Digits shown after the decimal point',
  address: 'On its bus. The module often has jumpers for it',
  baud_rate: 'As the module is set. See its data sheet',
  device_class: 'What kind of thing it measures or is',
  disabled_by_default: 'Home Assistant adds it switched off',
  entity_category: 'Puts it under Configuration or Diagnostics',
  filters: 'Applied in this order, on the board',
  id: 'What rules and lambdas call it',
  internal: 'Keeps it on the board: nothing is published',
  inverted: 'Swaps on and off',
  lambda: 'C++ that runs on the board',
  optimistic: 'Reports a command as the new state at once',
  restore_mode: 'Its state after a restart',
  update_interval: 'Such as 500ms, 10s or 5min',
};

export const hintFor = (key: string): string | undefined => (Object.hasOwn(HINTS, key) ? HINTS[key] : undefined);

/** `sensor.dht` is in the section `sensor`, and has the name `dht`. */
export function placeOf({ type }: ComponentFacts): { section: string; platform?: string; name: string } {
  const [section = '', platform] = type.split('.');
  return { section, platform, name: platform ?? section };
}

export function labelOf(facts: ComponentFacts): string {
  const { section, platform } = placeOf(facts);
  if (isAddition(facts.type) && section !== 'logger') return `${inWords(section)}, more settings`;
  return platform ? `${inWords(platform)} ${section.replaceAll('_', ' ')}` : inWords(section);
}

const CATEGORY_OF: [Category, RegExp][] = [
  ['Sensors', /^(sensor|text_sensor|motion)\./],
  ['Inputs', /^(binary_sensor|event|touchscreen)\.|^(matrix_keypad|remote_receiver|wiegand|pn532|pn71|rc522|rdm6300)/],
  ['Outputs', /^(output|switch|stepper|light|fan|infrared)\.|^(remote_transmitter|servo|status_led|power_supply)$/],
  ['Displays', /^(display|image)\.|^(font|image|animation|color|graph|lvgl|qr_code|online_image)$|menu/],
  ['Climate, covers and locks', /^(climate|cover|valve|lock|water_heater|alarm_control_panel)\.|^sprinkler$/],
  ['Sound', /^(audio\w*|speaker|microphone|media\w+)\.|^(i2s_audio|rtttl|dfplayer|voice_assistant|micro_wake_word)$/],
  ['Values and logic', /^(number|select|text|button|datetime|time)\.|^(globals|script|interval|sun|mapping)$/],
  ['Buses and expanders', /^(one_wire|canbus)\.|^(i2c|spi|uart|modbus|tca9548a|usb_)/],
  [
    'Network and power',
    /^(ota|update|packet_transport)\.|wifi|ethernet|^api|mqtt|ble|web_|^(http|udp|mdns|network|espnow|deep_sleep|wireguard|openthread|zigbee|captive)/,
  ],
];

export const categoryOf = (facts: ComponentFacts): Category =>
  facts.expander
    ? 'Buses and expanders'
    : (CATEGORY_OF.find(([, types]) => types.test(facts.type))?.[0] ?? 'Hubs and others');

/** What people call a module, where ESPHome has another name for it. */
const ALSO_KNOWN: [RegExp, string][] = [
  [/dallas_temp/, 'DS18B20 DS18S20 DS1822 waterproof probe'],
  [/ssd13(06|05|22|25|27|31|51)|sh110/, 'OLED screen'],
  [/epaper|inkplate/, 'e-paper e-ink screen'],
  [/ili9|st77|mipi_|qspi_dbi/, 'TFT LCD screen'],
  [/lcd_/, 'HD44780 1602 2004 character screen'],
  [/led_strip|neopixel|fastled/, 'addressable LED strip WS2812B'],
  [/sensor\.ultrasonic/, 'HC-SR04'],
  [/^sensor\.aht10/, 'AHT20 AHT21 AHT30 DHT20'],
  [/^sensor\.sht3xd/, 'SHT30 SHT31 SHT35'],
  [/^sensor\.htu21d/, 'Si7021 SHT21'],
  [/^pcf8574/, 'PCF8575'],
  [/^pca9554/, 'PCA9555 TCA9554 PCA9534'],
  [/^stepper\.a4988/, 'DRV8825 TMC2208 motor'],
  [/ld24\d\d/, 'radar presence mmWave'],
  [/pn532|rc522|pn71/, 'NFC RFID'],
  [/^ethernet/, 'wired LAN PoE'],
];

const firstGroup = ({ field, starter }: ComponentFacts) => groupOf(field, starter);

const defaultOf = (group: Field, key: string) => keyIn(group, key)?.default;

/** What it measures, by its own class or its readings' keys. */
function measuresOf(facts: ComponentFacts): string[] {
  const group = firstGroup(facts);
  const keysOf = (outer: Field) => (outer.kind === 'group' ? outer.keys! : []);
  // A meter has them for each phase.
  const readings = keysOf(group).flatMap((field) =>
    isEntity(field) ? field : keysOf(field).filter((inner) => isEntity(inner)),
  );
  return [defaultOf(group, 'device_class'), ...new Set(readings.map(({ key }) => key))].flatMap((name) =>
    name ? String(name) : [],
  );
}

const MOST_NAMED = 6;

export function descriptionOf(facts: ComponentFacts, bus?: string): string {
  const measures = measuresOf(facts);
  const named = measures
    .slice(0, MOST_NAMED)
    .map((name) => inWords(name).replace(/^\w(?=[a-z])/, (first) => first.toLowerCase()));
  const listed = named.join(', ') + (measures.length > MOST_NAMED ? ` and ${measures.length - MOST_NAMED} more` : '');
  const what = facts.expander ? 'a port expander, with more pins for other parts' : listed;
  return [what && `${capitalise(what)}.`, bus && `On ${bus}.`, `ESPHome's ${facts.type}.`].filter(Boolean).join(' ');
}

/** More that a search should find it by: the models that it drives, and the classes of its readings. */
export function keywordsOf(facts: ComponentFacts): string {
  const keys = firstGroup(facts).keys ?? [];
  return [
    ...ALSO_KNOWN.flatMap(([types, words]) => (types.test(facts.type) ? words : [])),
    ...keys.flatMap(({ key, options = [] }) => (/^(model|variant|type|chip\w*)$/.test(key) ? options : [])),
    ...keys.map((field) => defaultOf(field, 'device_class') ?? ''),
    ...measuresOf(facts),
  ].join(' ');
}
