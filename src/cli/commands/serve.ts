import { join } from 'node:path';
import { InvalidArgumentError, type Command } from 'commander';
import { DEFAULT_HTTP_PORT, isPortNumber, PORT_RULE } from '@shared/hosts/ports';
import { coreOptionsFor, dataOption } from '../data-folder-option';
import { stopSignal, untilAborted } from '../stop-signal';

interface ServeOptions {
  data: string;
  port?: number;
  host: string;
  allowHost?: string[];
  https?: boolean;
  httpsCert?: string;
  httpsKey?: string;
  mqttPort?: number;
  mqttHost?: string;
  mqttUrl?: string;
}

function parsePort(text: string): number {
  if (!isPortNumber(text)) throw new InvalidArgumentError(PORT_RULE);
  return Number(text);
}

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('Run the core and its interface for a browser')
    .addOption(dataOption())
    .option('--port <n>', 'the HTTP port; by default 8470, or the next free one', parsePort)
    .option('--host <addr>', 'the address for HTTP', '127.0.0.1')
    .option('--allow-host <name...>', 'other names by which browsers reach this computer')
    .option('--https', "serve HTTPS, with a certificate of Wirebench's own authority")
    .option('--https-cert <file>', 'serve HTTPS with this PEM certificate instead')
    .option('--https-key <file>', 'its private key')
    .option('--mqtt-port <n>', "the broker's port; by default that of the settings, 1883", parsePort)
    .option('--mqtt-host <addr>', "the broker's address; by default every interface")
    .option('--mqtt-url <url>', 'use this broker instead of the bundled one')
    .action(serve);
}

async function serve(options: ServeOptions): Promise<void> {
  const { data, port, host, allowHost, httpsCert, httpsKey, mqttPort, mqttHost, mqttUrl } = options;
  const https = options.https || httpsCert || httpsKey ? { certificateFile: httpsCert, keyFile: httpsKey } : undefined;
  const stop = stopSignal();
  const { superviseCore } = await import('@core/supervisor');
  const running = await superviseCore({
    ...(await coreOptionsFor(data)),
    http: { host, port: port ?? DEFAULT_HTTP_PORT, portIsWish: port === undefined, allowedHosts: allowHost, https },
    mqtt: { host: mqttHost, port: mqttPort, url: mqttUrl },
  });

  const { url, services, fingerprint } = running.core;
  const { auth, broker } = services;
  // A hub is set up from another computer.
  const outerHost = ['0.0.0.0', '::'].includes(host) && (allowHost?.[0] ?? broker.summary().addresses[0]);
  const outerUrl = outerHost ? url.replace('127.0.0.1', outerHost) : url;
  const lines = [
    `Wirebench is running at ${url}`,
    outerUrl !== url && `From other computers: ${outerUrl}`,
    fingerprint && `Fingerprint of its key (SHA-256): ${fingerprint}`,
    https && !httpsCert && `Its authority's certificate: ${join(data, 'tls', 'authority.crt')}`,
    `Data folder: ${data}`,
    broker.problem ?? (mqttUrl ? 'MQTT: on the external broker' : `MQTT port: ${broker.port}`),
    auth.needsSetup && `Create the first admin with this one-time link: ${outerUrl}/setup#${auth.setupKey}`,
  ];
  console.log(lines.filter(Boolean).join('\n'));

  await untilAborted(stop);
  await running.close();
  // A user's thread that is blocked in a system call would keep the process alive.
  process.exit();
}
