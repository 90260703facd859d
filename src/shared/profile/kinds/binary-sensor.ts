import type { EntityKind } from '../entity-builder';
import { onOff } from '../native-side';

/** What on and off are called, and the device classes that call them so. */
const WORDS: [on: string, off: string, classes: string][] = [
  ['Open', 'Closed', 'door garage_door opening window'],
  ['Detected', 'Clear', 'carbon_monoxide gas motion occupancy presence smoke sound vibration'],
  ['Wet', 'Dry', 'moisture'],
  ['Problem', 'OK', 'problem safety tamper'],
  ['Low', 'Normal', 'battery'],
  ['Connected', 'Disconnected', 'connectivity'],
  ['Unlocked', 'Locked', 'lock'],
  ['Running', 'Stopped', 'running'],
];

export const binarySensor: EntityKind = {
  describe(entity) {
    // It has no topic of its own, and stands for the device's birth message and will.
    if (entity.platform === 'status') return entity.monitor('state', { kind: 'text' }, { endpoint: 'status' });
    const [on, off] = WORDS.find(([, , classes]) => classes.split(' ').includes(entity.text('device_class')!)) ?? [];
    const isSure = entity.platform === 'gpio' && !entity.has('filters');
    entity.monitor(
      'state',
      { kind: 'binary', words: on && off ? [on, off] : undefined },
      isSure ? {} : { mayStaySilent: true },
    );
  },
  native: {
    resolve: (listed) => (listed.flag('isStatusBinarySensor') ? { platform: 'status' } : {}),
    report: (state) => ({ '': onOff(state.flag('state')) }),
  },
};
