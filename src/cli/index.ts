import { Command, CommanderError } from 'commander';
import { messageOf } from '@shared/api/errors';
import { version } from '../../package.json';
import { addBackupCommands } from './commands/backup';
import { addCheckCommand } from './commands/check';
import { addHomeAssistantCommand } from './commands/home-assistant';
import { addKitCommands } from './commands/kit';
import { addServeCommand } from './commands/serve';
import { addUserCommands } from './commands/user';
import { addFlashCommands } from './commands/flash';
import { addSimulateBoardCommand } from './commands/simulate-board';
import { addSimulateDevicesCommand } from './commands/simulate-devices';
import { addWifiCommand } from './commands/wifi';
import { EXIT } from './stop-signal';

// Commands inherit these settings.
const program = new Command('wirebench')
  .description('From a bare ESP32 to a managed, talking device')
  .version(version)
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError('Add --help to see how it is used.')
  .exitOverride();

// A reader that leaves early, such as `head`, must not cut a flash short.
for (const output of [process.stdout, process.stderr]) output.on('error', () => {});

addServeCommand(program);
addUserCommands(program);
addBackupCommands(program);
addKitCommands(program);
addCheckCommand(program);
addHomeAssistantCommand(program);

addFlashCommands(program);
addWifiCommand(program);

const simulate = program.command('simulate').description('Simulated boards and devices, for work without hardware');
addSimulateBoardCommand(simulate);
addSimulateDevicesCommand(simulate);

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT.usage;
  } else {
    console.error(`wirebench: ${messageOf(error)}`);
    process.exitCode ??= EXIT.failed;
  }
});
