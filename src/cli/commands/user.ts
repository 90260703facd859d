import type { Command } from 'commander';
import { dataOption, withCore } from '../data-folder-option';
import { readPassword } from '../read-password';

const ACTOR = { user: 'system', from: 'cli' };
const FROM_STDIN = 'read the password from standard input';

export function addUserCommands(program: Command): void {
  const user = program.command('user').description('Accounts, without the interface');

  user
    .command('add <email>')
    .description('Create a user')
    .requiredOption('--group <name>', 'the group, such as admin or user')
    .requiredOption('--password-stdin', FROM_STDIN)
    .addOption(dataOption())
    .action(async (username: string, { group, data }: { group: string; data: string }) => {
      const password = await readPassword();
      await withCore(data, ({ services }) =>
        services.auth.directory.accounts.create({ username, password, type: group, from: 'cli' }, ACTOR),
      );
      console.log(`Added ${username} to the group ${group}.`);
    });

  user
    .command('passwd <email>')
    .description("Set a user's password and end their sign-ins")
    .requiredOption('--password-stdin', FROM_STDIN)
    .addOption(dataOption())
    .action(async (username: string, { data }: { data: string }) => {
      const password = await readPassword();
      await withCore(data, ({ services: { auth } }) =>
        auth.directory.accounts.update(auth.findAccount(username)?.id ?? username, { password }, ACTOR),
      );
      console.log(`Changed the password of ${username}.`);
    });
}
