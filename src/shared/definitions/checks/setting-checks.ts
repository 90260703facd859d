import type { Design } from '../design';
import { idsOfClass } from '../esphome/declared-ids';
import { surroundingsOf } from '../esphome/surroundings';
import type { Setting } from '../settings';
import type { Problem } from './problem';

/** What a setting of this kind can be applied to. */
export const targetsFor = (design: Design, sets: Setting['sets']) =>
  idsOfClass(surroundingsOf(design).ids, sets === 'interval' ? 'PollingComponent' : 'sensor::Sensor').filter(
    ({ id }) => !id.startsWith('setting_'),
  );

export function checkSettings(design: Design): Problem[] {
  return (design.settings ?? []).flatMap(({ name, sets, target }): Problem[] => {
    if (sets === 'value' || targetsFor(design, sets).some(({ id }) => id === target)) return [];
    const wanted = sets === 'interval' ? 'nothing with an update interval' : 'no sensor';
    const message = `The setting ${name} is for ${target}, and ${wanted} has that id. Choose another under Shared image and settings.`;
    return [{ rule: 'setting-target', severity: surroundingsOf(design).isPartlyUnseen ? 'warning' : 'error', message }];
  });
}
