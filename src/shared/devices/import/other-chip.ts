import { chips, ESP8266_A0, isEsp8266, type Chip } from '../chips';
import { Places, type Edit, type Place } from './places';
import { gpioIn, isPinKey } from './source';

/** Also in a list, such as `data_pins`, and in the long form with `number`. */
function isPin({ keys }: Place): boolean {
  const key = String(keys.findLast((each) => typeof each === 'string' && each !== 'number'));
  return isPinKey(key) || /(^|_)pins$|^pin_\w+$/.test(key);
}

/** Where a pin has a name that only an ESP8266 knows, with the GPIO that it means there. */
export function foreignPins(places: Places, chip: Chip): { place: Place & { value: string }; gpio: number }[] {
  const texts = places.texts();
  const pinTexts = new Set(texts.filter(isPin).map(({ value }) => value.replace(/[{}]/g, '')));
  const isPinSubstitution = ({ keys: [section, name] }: Place) =>
    section === 'substitutions' && pinTexts.has(`$${name}`);
  return texts.flatMap((place) => {
    if (gpioIn(place.value, chip) !== undefined || !(isPin(place) || isPinSubstitution(place))) return [];
    const gpio = gpioIn(place.value, chips.ESP8266);
    return gpio === undefined ? [] : { place, gpio };
  });
}

/** An ESP8266 file names pins as `D1` and has a PWM of its own; an ESP32 knows neither. `A0` has no GPIO to become. */
export function inTermsOf(chip: Chip, yaml: string): string {
  const places = new Places({ yaml, files: {} });
  const [theirPwm, ourPwm] = isEsp8266(chip) ? ['ledc', 'esp8266_pwm'] : ['esp8266_pwm', 'ledc'];
  const pwms = places.texts().filter(({ keys, value }) => keys.at(-1) === 'platform' && value === theirPwm);
  const pins = foreignPins(places, chip).filter(({ gpio }) => gpio !== ESP8266_A0);
  return places.edited([
    ...pwms.map((place): Edit => [place, ourPwm]),
    ...pins.map(({ place, gpio }): Edit => [place, `GPIO${gpio}`]),
  ]).yaml;
}
