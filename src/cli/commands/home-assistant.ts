import { mkdir, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { dataOption, withCore } from '../data-folder-option';

interface Options {
  data: string;
  host?: string;
  tls?: boolean;
  listenOn?: string;
  listenPort?: number;
}

export function addHomeAssistantCommand(program: Command): void {
  program
    .command('home-assistant <folder>')
    .description("Write a Mosquitto set-up that joins Home Assistant to Wirebench's broker")
    .addOption(dataOption())
    .option('--host <addr>', 'by which Mosquitto reaches Wirebench; by default the address for boards')
    .option('--tls', "use the broker's TLS port")
    .option('--listen-on <addr>', "a new Mosquitto's address; by default every interface")
    .option('--listen-port <n>', "a new Mosquitto's port; by default 1884", Number)
    .action(async (given: string, { data, ...body }: Options) => {
      const { callRoute } = await import('@core/http/call-route');
      const { SYSTEM } = await import('@core/store/record-source');
      const folder = resolve(given);
      // First, since the old password ends as soon as the new one is made.
      await mkdir(folder, { recursive: true, mode: 0o700 });
      const { files, username, password, port } = await withCore(data, ({ services }) =>
        callRoute(services, 'POST broker/home-assistant', SYSTEM, { body }),
      );
      for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text, { mode: 0o600 });
      console.log(
        [
          `Wrote ${Object.keys(files).join(', ')} to ${folder}`,
          'If Home Assistant has a Mosquitto: add wirebench-bridge.conf to its configuration, and restart it.',
          'If it has none: run "mosquitto -c mosquitto.conf" in that folder, and give Home Assistant',
          `  port ${port}, user name ${username}, password ${password}`,
        ].join('\n'),
      );
    });
}
