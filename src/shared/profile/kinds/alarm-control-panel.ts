import { valueOfText } from '../../links/payload';
import { isPlainObject } from '../../values';
import type { EntityKind } from '../entity-builder';
import { placeOf } from '../native-side';

/** In the order of the native API's enums. */
const STATES =
  'disarmed armed_home armed_away armed_night armed_vacation armed_custom_bypass pending arming disarming triggered'.split(
    ' ',
  );
const COMMANDS = ['disarm', 'arm_away', 'arm_home', 'arm_night', 'arm_vacation', 'arm_custom_bypass', 'triggered'];

export const alarmControlPanel: EntityKind = {
  describe(entity) {
    const isTemplate = entity.platform === 'template';
    const hasCode = !isTemplate || entity.list('codes').length > 0;
    const arms = ['arm_away', 'arm_home', 'arm_night'].filter(
      (name) => !isTemplate || name === 'arm_away' || entity.has(`supports_${name}`),
    );
    entity.monitor('state', { kind: 'text' });
    for (const name of ['disarm', ...arms]) {
      const required = hasCode && (name === 'disarm' || entity.has('requires_code_to_arm'));
      entity.action(name, { kind: 'code', command: name.toUpperCase(), required }, { monitor: 'state' });
    }
  },
  initial: { state: 'disarmed' },
  obey: (action) => ({ state: action.replace('arm', 'armed') }),
  native: {
    resolve: (listed) => ({
      settings: {
        // The device keeps its codes to itself.
        codes: listed.flag('requiresCode') ? [''] : [],
        requires_code_to_arm: listed.flag('requiresCodeToArm'),
        supports_arm_home: (listed.number('supportedFeatures') & 1) > 0,
        supports_arm_night: (listed.number('supportedFeatures') & 4) > 0,
      },
    }),
    report: (state) => ({ '': state.word('state', STATES) }),
    commands: {
      ''(payload) {
        const json = valueOfText(payload);
        const { state, code } = isPlainObject(json) ? json : { state: payload, code: undefined };
        const command = typeof state === 'string' ? placeOf(state, COMMANDS) : undefined;
        return command === undefined ? undefined : { command, code: typeof code === 'string' ? code : undefined };
      },
    },
  },
};
