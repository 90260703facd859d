import { z } from 'zod';
import { CHIP_FAMILIES, chips, isEsp8266 } from '../chips';
import { defineComponent } from '../component';
import { choice, count, duration, restoreMode } from '../param-kinds';

/** By the name that commands use, with ESPHome's key. */
const EFFECTS = {
  Pulse: 'pulse',
  Random: 'random',
  Strobe: 'strobe',
  Flicker: 'flicker',
  Rainbow: 'addressable_rainbow',
  'Color Wipe': 'addressable_color_wipe',
  Scan: 'addressable_scan',
  Twinkle: 'addressable_twinkle',
  'Random Twinkle': 'addressable_random_twinkle',
  Fireworks: 'addressable_fireworks',
  'Addressable Flicker': 'addressable_flicker',
};
const EFFECT_NAMES = Object.keys(EFFECTS) as (keyof typeof EFFECTS)[];

const common = {
  pin: 'pin',
  num_leds: 'num_leds',
  restore_mode: 'restore_mode',
  default_transition_length: 'default_transition_length',
};

export const neopixel = defineComponent({
  type: 'neopixel',
  label: 'NeoPixel strip',
  category: 'Outputs',
  description: 'Addressable LEDs, with colour, brightness and up to 11 effects.',
  supply: '5 V',
  chips: CHIP_FAMILIES.filter((family) => chips[family].rmt || isEsp8266(chips[family])),
  chipFeature: 'RMT unit',
  params: {
    chipset: choice(['WS2812', 'WS2811', 'SK6812', 'APA106'], { label: 'Chipset' }),
    num_leds: count(16, 1, 2000, { label: 'Number of LEDs' }),
    rgb_order: choice(['GRB', 'RGB', 'RBG', 'GBR', 'BRG', 'BGR'], { label: 'RGB order' }),
    restore_mode: restoreMode(),
    default_transition_length: duration('1s', { label: 'Default transition length' }),
    channel: z
      .int()
      .min(0)
      .max(7)
      .default(0)
      .meta({ label: 'Channel', hint: 'Has no effect: ESPHome now picks the RMT channel itself' }),
    effects: z.array(z.enum(EFFECT_NAMES)).default([]).meta({ label: 'Effects' }),
  },
  pins: { pin: { label: 'DIN', use: 'pwm' } },
  imports: [
    {
      section: 'light',
      platform: 'esp32_rmt_led_strip',
      when: (entry) => 'rgb_order' in entry,
      fields: { ...common, chipset: 'chipset', rgb_order: 'rgb_order' },
    },
    {
      section: 'light',
      platform: 'esp32_rmt_led_strip',
      fields: { ...common, chipset: 'chipset', rgb_order: 'channel_colors' },
    },
    { section: 'light', platform: 'neopixelbus', fields: { ...common, chipset: 'variant', rgb_order: 'type' } },
    {
      section: 'light',
      platform: 'fastled_clockless',
      fields: { ...common, chipset: 'chipset', rgb_order: 'rgb_order' },
    },
  ],
  build(part, { pin, chipset, num_leds, rgb_order, restore_mode, default_transition_length, effects }) {
    const { at, keys, ...topics } = part.entity('light', '');
    const chosen = EFFECT_NAMES.filter((name) => effects.includes(name));
    part.monitor('state', 'Colour, brightness and effect', at?.state, { kind: 'json' });
    part.action('light', 'Set colour, brightness and effect', at?.command, {
      value: { state: 'ON' },
      control: { kind: 'light', effects: chosen },
      monitor: 'state',
    });
    // Of an ESP8266's pins, only 1, 2 and 3 have hardware that can send this signal.
    const method = pin !== undefined && pin >= 1 && pin <= 3 ? undefined : 'bit_bang';
    const { platform, ...driver } = isEsp8266(part.chip)
      ? { platform: 'neopixelbus', pin, variant: chipset, type: rgb_order, method }
      : {
          platform: 'esp32_rmt_led_strip',
          pin: part.pin(pin),
          chipset,
          channel_colors: rgb_order,
          rmt_symbols: part.rmtSymbols(),
        };
    part.add('light', {
      platform,
      ...keys,
      ...topics,
      ...driver,
      num_leds,
      restore_mode,
      default_transition_length,
      effects: chosen.length > 0 ? chosen.map((name) => ({ [EFFECTS[name]]: { name } })) : undefined,
    });
  },
});
