import { join } from 'node:path';
import { test } from 'vitest';
import { dependencies } from '../../package.json';
import { APP_FOLDER } from '../support/core';
import { expectWorkingCli, folderWithSpace, npm } from '../support/installed-cli';

test("the command line works when installed from `npm pack`'s tarball", async () => {
  const folder = folderWithSpace();
  // Packs the build that is there, and takes the two dependencies from the checkout. tests/soak uses the registry.
  const tarball = await npm(APP_FOLDER, 'pack', '--ignore-scripts', '--silent', '--pack-destination', folder);
  const linked = Object.keys(dependencies).map((name) => join(APP_FOLDER, 'node_modules', name));
  await npm(folder, 'install', '--prefix', '.', '--offline', '--ignore-scripts', `./${tarball.trim()}`, ...linked);
  await expectWorkingCli(join(folder, 'node_modules/.bin/wirebench'));
});
