import { z } from 'zod';
import { badRequest } from '../../api/errors';
import { defineComponent } from '../component';
import { count, firmwareText, flag } from '../param-kinds';
import { literal } from '../yaml/writing';

/** For a definition that is shown alone. */
const NO_DEVICES_TLS = { port: 8883, authority: "The broker's CA certificate goes here for each device" };

export const mqtt = defineComponent({
  type: 'mqtt',
  label: 'MQTT',
  category: 'Network and power',
  description: 'Connects to the broker, so that the device can be watched and controlled.',
  single: true,
  needs: ['wifi'],
  params: {
    broker: z
      .string()
      .trim()
      .max(253)
      .regex(/^[\w.:-]*$/, 'Must be a host name or an IP address, with no mqtt:// before it')
      .default('')
      .meta({ label: 'Broker', hint: "Empty for Wirebench's own" }),
    port: count(1883, 1, 65_535, { label: 'Port', hint: 'Of the broker named above' }),
    username: firmwareText(128).default('').meta({ label: 'User name', hint: "Empty for the device's own sign-in" }),
    password: firmwareText(128).default('').meta({ label: 'Password', hint: 'Goes with the user name', secret: true }),
    topic_prefix: firmwareText(64)
      .regex(/^([^/+#$]+(\/[^/+#$]+)*)?$/, 'Must not hold +, # or $, or start or end with /')
      .default('')
      .meta({ label: 'Topic prefix', hint: "Empty for the device's name, which is where Wirebench listens" }),
    tls: flag(false, { label: 'TLS', hint: "To Wirebench's broker, which must have it on. Not on an ESP8266" }),
    discovery: flag(false, { label: 'Home Assistant discovery', hint: 'Publishes outside the prefix' }),
  },
  imports: [
    {
      section: 'mqtt',
      fields: {
        broker: 'broker',
        port: 'port',
        username: 'username',
        password: 'password',
        topic_prefix: 'topic_prefix',
        discovery: { path: 'discovery', absent: true },
      },
    },
  ],
  refuse({ broker, tls }, chip) {
    if (/^(localhost|127\.[\d.]+|::1|0\.0\.0\.0)$/i.test(broker))
      return `To the board, "${broker}" is the board itself. Leave the broker empty to use this computer.`;
    if (tls && chip.family === 'ESP8266')
      return 'ESPHome has no TLS for MQTT on an ESP8266. Turn it off, or use an ESP32.';
    if (tls && broker)
      return `Wirebench does not know who signed the certificate of ${broker}. Turn TLS off here, and put certificate_authority under mqtt: in the definition's own YAML.`;
    return undefined;
  },
  build({ assembly }, params) {
    const { name, broker } = assembly.identity;
    const tls = params.tls ? (broker.tls ?? NO_DEVICES_TLS) : undefined;
    if (tls && 'problem' in tls) throw badRequest(`Its MQTT part asks for TLS. ${tls.problem}`);
    assembly.set('mqtt', {
      broker: params.broker || broker.host,
      port: params.broker ? params.port : (tls ?? broker).port,
      certificate_authority: tls?.authority,
      username: literal(params.username || name),
      password: assembly.secret('device_mqtt_password', params.username ? params.password : broker.password),
      topic_prefix: assembly.prefix,
      discovery: params.discovery,
      // By default the devices of one definition would have the same ids, and Home Assistant would keep only the first.
      discovery_unique_id_generator: params.discovery ? 'mac' : undefined,
      // Otherwise the board restarts every 15 minutes once the computer with the broker has left.
      reboot_timeout: '0s',
      on_connect: assembly.versionReport(),
    });
  },
});
