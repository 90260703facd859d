import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { test, vi } from 'vitest';
import { APP_FOLDER } from '../support/core';
import { expectWorkingCli, folderWithSpace, npm } from '../support/installed-cli';
import { expectCatalogueAndTwin } from '../support/installed-twin';
import { peer } from '../support/peers';
import { scratchFolder } from '../support/scratch';

// These install what is committed, with dependencies from the npm registry.
const GIT_URL = `git+${pathToFileURL(APP_FOLDER)}`;
const LONG = { timeout: 1_200_000 };

async function expectWorkingInstall(program) {
  vi.stubEnv('WIREBENCH_ESPHOME', peer('esphome'));
  await expectCatalogueAndTwin(await expectWorkingCli(program));
}

test('from the tarball of a fresh clone, globally', LONG, async () => {
  const [clone, prefix] = [scratchFolder(), folderWithSpace()];
  execFileSync('git', ['clone', '--quiet', APP_FOLDER, clone]);
  await npm(clone, 'ci', '--prefer-offline');
  const tarball = await npm(clone, 'pack', '--silent');
  await npm(prefix, 'install', '--global', '--prefix', prefix, join(clone, tarball.trim()));
  await expectWorkingInstall(join(prefix, 'bin/wirebench'));
});

test('from a git URL, into a project', LONG, async () => {
  const project = folderWithSpace();
  await npm(project, 'init', '--yes');
  await npm(project, 'install', '--prefer-offline', GIT_URL);
  await expectWorkingInstall(join(project, 'node_modules/.bin/wirebench'));
});

test('from a git URL, globally', LONG, async () => {
  const prefix = folderWithSpace();
  await npm(prefix, 'install', '--global', '--prefix', prefix, '--install-links', '--prefer-offline', GIT_URL);
  await expectWorkingInstall(join(prefix, 'bin/wirebench'));
});
