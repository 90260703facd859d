import type { Command } from 'commander';
import type { CheckOptions } from '../checking';
import { dataOption } from '../data-folder-option';

export function addCheckCommand(program: Command): void {
  program
    .command('check <definition>')
    .description("Run a definition's checks on a twin; exits with 1 if one fails, and 3 if they could not be run")
    .option('--junit <file>', 'write a JUnit report')
    .addOption(dataOption())
    .action(async (name: string, options: CheckOptions) =>
      (await import('../checking')).checkDefinition(name, options),
    );
}
