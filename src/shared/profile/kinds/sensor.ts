import type { EntityKind } from '../entity-builder';
import { fixed, type NativeMessage } from '../native-side';

/** Where a virtual device's reading wanders, by its unit. */
const TYPICAL: Record<string, [number, number]> = {
  '°C': [18, 26],
  '°F': [64, 79],
  '%': [35, 65],
  hPa: [995, 1025],
  dBm: [-75, -50],
  ppm: [420, 900],
  lx: [100, 800],
};

/** It is signed, and arrives as if it were not. */
const decimalsOf = (listed: NativeMessage) => Math.max(-10, Math.min(20, listed.number('accuracyDecimals') | 0));

export const sensor: EntityKind = {
  describe(entity) {
    const unit = entity.text('unit_of_measurement');
    const decimals = entity.number('accuracy_decimals') ?? 0;
    entity.monitor('value', { kind: 'number', unit, decimals, typical: TYPICAL[unit ?? ''] }, entity.timing);
  },
  native: {
    resolve: (listed) => ({ settings: { accuracy_decimals: decimalsOf(listed) } }),
    report: (state, listed) => ({ '': fixed(state.number('state'), decimalsOf(listed)) }),
  },
};
