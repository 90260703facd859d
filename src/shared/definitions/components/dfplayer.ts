import { z } from 'zod';
import { defineComponent } from '../component';
import { uartPins } from '../pin-need';
import { lambda } from '../yaml/writing';

const BUTTONS = [
  ['play', 'Play', 'start'],
  ['pause', 'Pause', 'pause'],
  ['stop', 'Stop', 'stop'],
  ['next', 'Next track', 'play_next'],
  ['previous', 'Previous track', 'play_previous'],
] as const;

export const dfplayer = defineComponent({
  type: 'dfplayer',
  label: 'DFPlayer',
  category: 'Outputs',
  description: "Plays MP3 files from a card. The board's TX goes to the player's RX.",
  supply: '5 V',
  single: true,
  params: { volume: z.int().min(0).max(30).default(30).meta({ label: 'Initial volume' }) },
  pins: {
    tx_pin: uartPins().tx_pin,
    rx_pin: { ...uartPins().rx_pin, optional: true },
    busy_pin: { label: 'BUSY', use: 'input', optional: true },
  },
  imports: [{ section: 'dfplayer', fields: {} }],
  build(part, { volume, busy_pin }) {
    const id = part.id();
    const toWhole = lambda('return (int) x;');
    part.assembly.set('dfplayer', { id, uart_id: part.uart({ baud_rate: 9600 }) });
    part.slider(
      'volume',
      'Volume',
      { min: 0, max: 30, step: 1, initial: volume },
      {
        // The player ignores commands for a moment after power-up, when this first runs.
        on_value: [
          { wait_until: { lambda: 'return millis() > 3000;' } },
          { 'dfplayer.set_volume': { id, volume: toWhole } },
        ],
      },
    );
    part.slider(
      'track',
      'Play the track with this number',
      { min: 1, max: 255, step: 1, initial: 1 },
      {
        set_action: [{ 'dfplayer.play': { id, file: toWhole } }],
      },
    );
    for (const [key, description, action] of BUTTONS)
      part.button(key, description, [{ [`dfplayer.${action}`]: { id } }]);
    if (busy_pin !== undefined) {
      const pin = part.sensedPin(busy_pin, { inverted: true });
      part.add('binary_sensor', { platform: 'gpio', ...part.binary('busy', 'Whether it is playing'), ...pin });
    }
  },
});
