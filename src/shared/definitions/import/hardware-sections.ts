import type { Profile } from '../../profile/profile';
import type { Params } from '../part';
import { Places, type Files } from './places';
import { PLATFORM_SECTIONS } from './source';

/** What names the chip and the board, in whichever of the files that is. Of a remote package only ESPHome can tell. */
export function hardwareSections(files: Files, profile?: Profile): Params {
  const places = new Places(files);
  const valuesOf = (section: string, keys: string[]) =>
    Object.fromEntries(keys.map((key) => [key, places.valueAt(section, key)]));
  const section = PLATFORM_SECTIONS.find((name) => places.at(name).length > 0);
  if (!section) return profile?.hardware ?? { esphome: valuesOf('esphome', ['platform', 'board']) };
  const framework = { type: places.valueAt(section, 'framework', 'type') };
  return { [section]: { ...valuesOf(section, ['board', 'variant']), framework } };
}
