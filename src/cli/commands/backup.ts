import { basename, resolve } from 'node:path';
import type { Command } from 'commander';
import { notFound } from '@shared/api/errors';
import { dataOption } from '../data-folder-option';
import { withProgress } from '../progress';

export function addBackupCommands(program: Command): void {
  program
    .command('backup')
    .description('Write all data to one file; safe while Wirebench runs')
    .argument('[file]', 'by default a dated file under backups/ in the data folder')
    .addOption(dataOption())
    .action(async (file: string | undefined, { data }: { data: string }) => {
      const { backupPath, writeBackup } = await import('@core/backup/archive');
      const { readFormat } = await import('@core/store/data-folder');
      if (!(await readFormat(data))) throw notFound(`There is no Wirebench data in ${data}`);
      const target = file ? resolve(file) : backupPath(data, 'manual');
      await withProgress((report) => writeBackup(data, target, report));
      console.log(`Wrote ${target}`);
    });

  program
    .command('restore <file>')
    .description('Replace all data with a backup, after taking one of what is there')
    .addOption(dataOption())
    .action(async (file: string, { data }: { data: string }) => {
      const { finishRestore, stageRestore } = await import('@core/backup/restore');
      const { withDataFolder } = await import('@core/open-data-folder');
      const note = { backup: basename(file), actor: { user: 'cli', from: 'cli' } };
      const safetyCopy = await withDataFolder(data, () =>
        withProgress((report) =>
          stageRestore(data, resolve(file), note, report).then(() => finishRestore(data, report)),
        ),
      );
      console.log(`Restored ${file}.${safetyCopy ? ` What was there is in ${safetyCopy}` : ''}`);
    });

  program
    .command('repair')
    .description('Rebuild damaged collections from all that can still be read')
    .addOption(dataOption())
    .action(async ({ data }: { data: string }) => {
      const { repairDataFolder } = await import('@core/open-data-folder');
      console.log(await repairDataFolder(data));
    });
}
