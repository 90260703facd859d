import { defineComponent } from '../component';
import { flag, restoreMode } from '../param-kinds';

export const relay = defineComponent({
  type: 'relay',
  label: 'Relay',
  category: 'Outputs',
  description: 'Switches a pin on and off: a relay, a MOSFET or an LED.',
  supply: '5 V',
  params: {
    restore_mode: restoreMode(),
    inverted: flag(false, { label: 'On when low', hint: 'As many relay modules are' }),
  },
  pins: { pin: { label: 'IN', use: 'output', expandable: true } },
  imports: [
    {
      section: 'switch',
      platform: 'gpio',
      fields: { pin: 'pin', inverted: 'pin.inverted', restore_mode: 'restore_mode' },
    },
    { section: 'output', platform: 'gpio', fields: { pin: 'pin', inverted: 'pin.inverted' } },
  ],
  build(part, { pin, inverted, restore_mode }) {
    const { at, keys, ...topics } = part.entity('switch', '');
    part.monitor('state', 'Whether it is on', at?.state, { kind: 'binary' });
    part.action('switch', 'Switch on or off', at?.command, {
      value: 'ON',
      control: { kind: 'switch', on: 'ON', off: 'OFF' },
      monitor: 'state',
    });
    part.action('toggle', 'Toggle', at?.command, { value: 'TOGGLE', control: { kind: 'button' }, monitor: 'state' });
    part.add('switch', { platform: 'gpio', ...keys, ...topics, pin: part.pin(pin, { inverted }), restore_mode });
  },
});
