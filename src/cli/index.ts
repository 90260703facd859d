import { Command } from 'commander';
import { messageOf } from '@shared/errors';

const program = new Command('wirebench').description('From a bare ESP32 to a managed, talking device');

program.command('simulate').description('Simulated boards and devices, for work without hardware');

try {
  await program.parseAsync();
} catch (error) {
  console.error(`wirebench: ${messageOf(error)}`);
  process.exitCode = 1;
}
