import { isEsp8266 } from '../chips';
import { defineComponent } from '../component';
import { choice, firmwareText, wifiPassword } from '../param-kinds';
import { literal } from '../yaml/writing';

export const wifi = defineComponent({
  type: 'wifi',
  label: 'Wi-Fi',
  category: 'Network and power',
  description: 'Joins a 2.4 GHz network.',
  single: true,
  params: {
    ssid: firmwareText(32).default('').meta({ label: 'SSID', hint: 'The name of the network' }),
    password: wifiPassword.default('').meta({ label: 'Password', hint: 'Empty for an open network', secret: true }),
    power_save_mode: choice(['none', 'light', 'high'], { label: 'Power save mode' }),
  },
  imports: [
    {
      section: 'wifi',
      fields: { ssid: 'ssid', password: 'password', power_save_mode: { path: 'power_save_mode', absent: 'light' } },
    },
  ],
  refuse: ({ ssid }) => (ssid ? undefined : 'It has no SSID. Enter the name of the network to join.'),
  build({ assembly, chip }, { ssid, password, power_save_mode }) {
    assembly.set('wifi', {
      ssid: literal(ssid),
      password: password ? assembly.secret('device_wifi_password', password) : undefined,
      power_save_mode,
      min_auth_mode: password && isEsp8266(chip) ? 'WPA2' : undefined,
      // Otherwise the board restarts, relays and all, every 15 minutes while the network is away.
      reboot_timeout: '0s',
    });
  },
});
