import type { Command } from 'commander';
import { PORT_FORMS } from '../serial-options';
import type { WifiArguments } from '../wifi';

export function addWifiCommand(program: Command): void {
  program
    .command('wifi')
    .description('Show a board that speaks Improv and the networks that it sees, or have it join one')
    .requiredOption('--port <port>', PORT_FORMS)
    .option('--ssid <name>', 'the network to join')
    .option('--password-stdin', 'read its password from standard input; without this, it is an open network')
    .action(async (options: WifiArguments) => (await import('../wifi')).setWifi(options));
}
