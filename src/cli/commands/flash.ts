import { InvalidArgumentError, type Command } from 'commander';
import type { FlashArguments, ReadArguments } from '../flashing';
import { baudOption, beforeOption, PORT_FORMS } from '../serial-options';

function parseOffset(text: string): number {
  if (!/^(0x[\da-f]+|\d+)$/i.test(text)) throw new InvalidArgumentError('Give an address such as 0x10000.');
  return Number(text);
}

const DATA = ['--data <dir>', "the data folder that lists it as a job; by default the desktop app's, if any"] as const;

export function addFlashCommands(program: Command): void {
  program
    .command('flash')
    .description('Write firmware to one board or many, and verify it')
    .argument('<file>', 'a merged .bin image, or an ESP Web Tools manifest.json')
    .requiredOption('--port <port...>', PORT_FORMS)
    .addOption(baudOption())
    .addOption(beforeOption())
    .option(...DATA)
    .option('--offset <address>', 'where a .bin file goes', parseOffset, 0)
    .option('--erase-all', 'erase the whole flash first, stored settings included')
    .option('--backup <folder>', "save each board's flash there first")
    .option('--force', 'skip the checks on what the file holds, as for a backup')
    .action(async (file: string, options: FlashArguments) => (await import('../flashing')).flashBoards(file, options));

  program
    .command('read-flash')
    .description("Save a board's whole flash to a file")
    .argument('<file>')
    .requiredOption('--port <port>', PORT_FORMS)
    .addOption(baudOption())
    .addOption(beforeOption())
    .option(...DATA)
    .action(async (file: string, options: ReadArguments) => (await import('../flashing')).readBoard(file, options));

  program
    .command('erase-flash')
    .description("Erase a board's whole flash: its firmware, passwords and stored values")
    .requiredOption('--port <port>', PORT_FORMS)
    .addOption(baudOption())
    .addOption(beforeOption())
    .option(...DATA)
    .action(async (options: ReadArguments) => (await import('../flashing')).eraseBoard(options));

  program
    .command('ports')
    .description('List the serial ports')
    .action(async () => (await import('../flashing')).printPorts());
}
