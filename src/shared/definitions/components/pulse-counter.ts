import { isEsp8266 } from '../chips';
import { defineComponent } from '../component';
import { choice, updateInterval } from '../param-kinds';

export const pulseCounter = defineComponent({
  type: 'pulse_counter',
  label: 'Pulse counter',
  category: 'Inputs',
  description: 'Counts pulses from a flow meter, an energy meter or an encoder.',
  hasReadings: true,
  params: { pull: choice(['none', 'up', 'down'], { label: 'Pull resistor' }), update_interval: updateInterval() },
  pins: { pin: { label: 'Pulse', use: 'interrupt', pull: ({ pull }) => pull } },
  imports: [
    { section: 'sensor', platform: 'pulse_counter', fields: { pin: 'pin', update_interval: 'update_interval' } },
  ],
  build(part, { pin, pull, update_interval }) {
    const counters = part.assembly.parts.filter(({ type }) => type === 'pulse_counter').length;
    const lacksHardware = !isEsp8266(part.chip) && counters > (part.chip.pulseCounters ?? 0);
    part.add('sensor', {
      platform: 'pulse_counter',
      ...part.reading('', 'Pulse rate', { unit: 'pulses/min', decimals: 2, typical: [0, 120] }),
      pin: part.pin(pin, { pull }),
      use_pcnt: lacksHardware ? false : undefined,
      update_interval,
      total: part.reading('total', 'Pulses since the start', { unit: 'pulses', decimals: 0, typical: [0, 5000] }),
    });
    // A rate takes two counts.
    part.warmsUp(0, 'value');
  },
});
