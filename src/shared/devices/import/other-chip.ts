import { chips, isEsp8266, type Chip } from '../chips';
import { Places, type Edit, type Place } from './places';
import { gpioIn, isPinKey } from './source';

/** An ESP8266 file names pins as `D1` and has a PWM of its own; an ESP32 knows neither. */
export function inTermsOf(chip: Chip, yaml: string): string {
  const places = new Places({ yaml, files: {} });
  const texts = places.texts();
  const isPin = ({ keys }: Place) => isPinKey(String(keys.at(keys.at(-1) === 'number' ? -2 : -1)));
  const pinTexts = new Set(texts.filter(isPin).map(({ value }) => value.replace(/[{}]/g, '')));
  const isPinSubstitution = ({ keys: [section, name] }: Place) =>
    section === 'substitutions' && pinTexts.has(`$${name}`);
  const [theirPwm, ourPwm] = isEsp8266(chip) ? ['ledc', 'esp8266_pwm'] : ['esp8266_pwm', 'ledc'];

  const edits = texts.flatMap((place): Edit[] => {
    if (place.keys.at(-1) === 'platform' && place.value === theirPwm) return [[place, ourPwm]];
    if (gpioIn(place.value, chip) !== undefined || !(isPin(place) || isPinSubstitution(place))) return [];
    const gpio = gpioIn(place.value, chips.ESP8266);
    return gpio === undefined ? [] : [[place, `GPIO${gpio}`]];
  });
  return places.edited(edits).yaml;
}
