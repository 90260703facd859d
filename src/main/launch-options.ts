import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { version } from '../../package.json';
import { usualDataFolder } from '@core/paths/default-data-folder';
import { DEFAULT_HTTP_PORT, isPortNumber, PORT_RULE } from '@shared/hosts/ports';

const USAGE = `Usage: wirebench-desktop [options]

  --data <dir>        the data folder (WIREBENCH_DATA)
  --port <n>          the HTTP port; by default ${DEFAULT_HTTP_PORT}, or the next free one (WIREBENCH_PORT)
  --mqtt-port <n>     the broker's port; by default that of the settings (WIREBENCH_MQTT_PORT)
  --mqtt-host <addr>  the broker's address; by default that of the settings (WIREBENCH_MQTT_HOST)
  --hub <address>     also open a window on this hub (WIREBENCH_HUB)
  --version
  --help`;

export interface LaunchOptions {
  dataFolder: string;
  hasOwnFolder: boolean;
  port: number;
  mqtt: { host?: string; port?: number };
  hub?: string;
}

export const httpOptionsOf = ({ port }: LaunchOptions) => ({ host: '127.0.0.1', port, portIsWish: true });

function leave(code: number, text: string): never {
  (code === 0 ? console.log : console.error)(text);
  return process.exit(code);
}

/** Ends the process on `--help`, `--version` or a bad value. */
export function readLaunchOptions(): LaunchOptions {
  const text = { type: 'string' } as const;
  // Not strict, since Chromium's own switches are among the arguments.
  const { values } = parseArgs({
    args: process.argv.slice(1),
    options: { data: text, port: text, 'mqtt-port': text, 'mqtt-host': text, hub: text },
    strict: false,
  });
  if (values.help) leave(0, USAGE);
  if (values.version) leave(0, version);

  function given(name: string): string | undefined {
    const value = values[name] ?? process.env[`WIREBENCH_${name.toUpperCase().replace('-', '_')}`];
    return typeof value === 'boolean' ? leave(2, `--${name} needs a value.\n\n${USAGE}`) : value || undefined;
  }
  function port(name: string): number | undefined {
    const value = given(name);
    if (value === undefined) return undefined;
    return isPortNumber(value) ? Number(value) : leave(2, `--${name} ${value}: ${PORT_RULE}`);
  }

  const dataFolder = resolve(given('data') ?? usualDataFolder());
  return {
    dataFolder,
    hasOwnFolder: dataFolder !== usualDataFolder(),
    port: port('port') ?? DEFAULT_HTTP_PORT,
    mqtt: { host: given('mqtt-host'), port: port('mqtt-port') },
    hub: given('hub'),
  };
}
