import { ESP8266_A0, isEsp8266, type Chip } from '../chips';
import { Places, type Edit, type Place } from './places';
import { gpioIn, isPinKey } from './source';

/** Also in a list, such as `data_pins`, and in the long form with `number`. */
function isPin({ keys }: Place): boolean {
  const key = String(keys.findLast((each) => typeof each === 'string' && each !== 'number'));
  return isPinKey(key) || /(^|_)pins$|^pin_\w+$/.test(key);
}

/** Where a pin has a name that means another GPIO on `to`, or none, with the GPIO that it means on `from`. */
export function foreignPins(
  places: Places,
  from: Chip,
  to: Chip,
): { place: Place & { value: string }; gpio: number }[] {
  const texts = places.texts();
  const pinTexts = new Set(texts.filter(isPin).map(({ value }) => value.replace(/[{}]/g, '')));
  const isPinSubstitution = ({ keys: [section, name] }: Place) =>
    section === 'substitutions' && pinTexts.has(`$${name}`);
  return texts.flatMap((place) => {
    const gpio = isPin(place) || isPinSubstitution(place) ? gpioIn(place.value, from) : undefined;
    return gpio === undefined || gpio === gpioIn(place.value, to) ? [] : { place, gpio };
  });
}

/** A file for another board. Names such as `D1` are the board's, and an ESP8266 has a PWM of its own. Its `A0` is no GPIO. */
export function inTermsOf(to: Chip, from: Chip, yaml: string): string {
  const places = new Places({ yaml, files: {} });
  const [theirPwm, ourPwm] = isEsp8266(to) ? ['ledc', 'esp8266_pwm'] : ['esp8266_pwm', 'ledc'];
  const pwms = places.texts().filter(({ keys, value }) => keys.at(-1) === 'platform' && value === theirPwm);
  const pins = foreignPins(places, from, to).filter(({ gpio }) => !(isEsp8266(from) && gpio === ESP8266_A0));
  return places.edited([
    ...pwms.map((place): Edit => [place, ourPwm]),
    ...pins.map(({ place, gpio }): Edit => [place, `GPIO${gpio}`]),
  ]).yaml;
}
