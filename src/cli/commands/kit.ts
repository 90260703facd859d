import { InvalidArgumentError, Option, type Command } from 'commander';
import { dataOption } from '../data-folder-option';
import type { CheckArguments, ExportArguments, ImportArguments } from '../kits';

const PASSPHRASE = ['--passphrase-stdin', 'read the passphrase from standard input'] as const;

function parseDay(text: string): string {
  const time = /^\d{4}-\d\d-\d\d$/.test(text) ? new Date(text).toJSON() : undefined;
  if (!time?.startsWith(text)) throw new InvalidArgumentError('A day is written like 2026-03-01.');
  return time;
}

const collect = (name: string, names: string[] = []) => [...names, name];

const withSelection = (command: Command) =>
  command
    .option('--device <name>', 'may be repeated; by default every device', collect)
    .option('--site <name>', 'only the devices of this site')
    .option('--tag <tag>', 'only the devices with this tag; may be repeated', collect)
    .option('--location <text>', 'only the devices at this location')
    .option('--definition <name>', 'also a definition that none of the devices uses; may be repeated', collect)
    .option('--firmware <name>', "also imported firmware or a board's backup, by name or id; may be repeated", collect)
    .option('--object <name>', 'also the records of an object; may be repeated', collect)
    .option('--everything', 'all of these three, and every resource')
    .addOption(
      new Option('--kind <kind>', 'by default "return" if one of the devices came in a kit').choices([
        'field',
        'return',
      ]),
    )
    .option('--build', 'first build the firmware that is missing or stale')
    .addOption(dataOption());

export function addKitCommands(program: Command): void {
  const kit = program
    .command('kit')
    .description('Field kits: devices and their firmware in one file, for work offline');

  withSelection(kit.command('check'))
    .description('List what is missing or stale for work offline; exits with 3 unless all is ready')
    .action(async (options: CheckArguments) => (await import('../kits')).checkKit(options));

  withSelection(kit.command('export <file>'))
    .description('Write a field kit, or in the field a return kit')
    .option(...PASSPHRASE)
    .option('--since <day>', 'leave out telemetry from before this day, in UTC', parseDay)
    .action(async (file: string, options: ExportArguments) => (await import('../kits')).exportKit(file, options));

  kit
    .command('import <file>')
    .description('Merge a kit into the data; exits with 3, and changes nothing, if conflicts need a choice')
    .option(...PASSPHRASE)
    .option('--dry-run', 'only show what would change')
    .addOption(new Option('--prefer <side>', 'the side that wins each conflict').choices(['here', 'kit']))
    .addOption(dataOption())
    .action(async (file: string, options: ImportArguments) => (await import('../kits')).importKit(file, options));
}
