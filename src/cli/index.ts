import { Command } from 'commander';
import { messageOf } from '@shared/errors';
import { version } from '../../package.json';
import { addBackupCommands } from './commands/backup';
import { addServeCommand } from './commands/serve';
import { addUserCommands } from './commands/user';
import { addFlashCommands } from './commands/flash';
import { addSimulateBoardCommand } from './commands/simulate-board';
import { addSimulateDevicesCommand } from './commands/simulate-devices';

const program = new Command('wirebench').description('From a bare ESP32 to a managed, talking device').version(version);

addServeCommand(program);
addUserCommands(program);
addBackupCommands(program);

addFlashCommands(program);

const simulate = program.command('simulate').description('Simulated boards and devices, for work without hardware');
addSimulateBoardCommand(simulate);
addSimulateDevicesCommand(simulate);

try {
  await program.parseAsync();
} catch (error) {
  console.error(`wirebench: ${messageOf(error)}`);
  process.exitCode = 1;
}
