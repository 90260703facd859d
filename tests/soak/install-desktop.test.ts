import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { productName, version } from '../../package.json';
import { APP_FOLDER, signIn } from '../support/core';
import { esphomeDouble } from '../support/esphome-double';
import { folderWithSpace, npm } from '../support/installed-cli';
import { expectCatalogueAndTwin } from '../support/installed-twin';
import { mainJob } from '../support/main-job';
import { launchPackaged } from '../support/packaged-app';
import { peer, run } from '../support/peers';
import { scratchFolder } from '../support/scratch';

// These need Debian or Ubuntu, root, a display, lintian and desktop-file-utils. One installs the .deb, and removes it again.
const PACKAGE = join(APP_FOLDER, 'dist', `${productName}-${version}-linux-${process.arch}`);
const DEB = `${PACKAGE}.deb`;
const LONG = 1_200_000;

const outputOf = (program, ...args) => execFileSync(peer(program), args, { encoding: 'utf8' });
const linesOf = (text) => text.split('\n').filter(Boolean);
const giveAway = (folder) => outputOf('chown', '-R', 'nobody:nogroup', folder);

/** Someone who is not root, with an empty home, and a copy of ESPHome since root's home is closed to them. */
function newUser() {
  const home = scratchFolder();
  const python = join(home, 'python');
  outputOf('cp', '-a', dirname(dirname(peer('esphome'))), python);
  const esphome = join(home, 'esphome');
  writeFileSync(esphome, `#!/bin/sh\nexec ${python}/bin/python -P -m esphome "$@"\n`, { mode: 0o755 });
  const env = { HOME: home, XAUTHORITY: join(home, '.Xauthority'), XDG_CONFIG_HOME: undefined };
  if (process.env.XAUTHORITY) copyFileSync(process.env.XAUTHORITY, env.XAUTHORITY);
  giveAway(home);
  const asUser = [peer('setpriv'), '--reuid=nobody', '--regid=nogroup', '--clear-groups', 'env', '-C', home];
  return {
    esphome,
    usualDataFolder: join(home, '.config/Wirebench/data'),
    launch: (command, more) => launchPackaged([...asUser, ...command], undefined, { ...env, ...more }),
  };
}

/** Each page's process must be unprivileged, filtered by seccomp, and in a process namespace below the app's. */
async function expectSandbox({ browser }) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const statusOf = (type) => {
    const status = readFileSync(`/proc/${processInfo.find((info) => info.type === type).id}/status`, 'utf8');
    return Object.fromEntries(linesOf(status).map((line) => [line.split(':')[0], line.split('\t').slice(1)]));
  };
  const [app, page] = [statusOf('browser'), statusOf('renderer')];
  expect(page).toMatchObject({ Seccomp: ['2'], NoNewPrivs: ['1'] });
  expect(page.Uid).not.toContain('0');
  expect(page.NSpid.length).toBeGreaterThan(app.NSpid.length);
}

beforeAll(() => npm(APP_FOLDER, 'run', 'package'), LONG);

test('lintian finds no error and no warning in the .deb', { timeout: LONG }, async () => {
  const lintian = await run(peer('lintian'), ['--allow-root', '--fail-on', 'error,warning', DEB], { timeout: LONG });
  expect(lintian.code, lintian.output).toBe(0);
});

test(
  'the .deb does the main job in the sandbox, runs a twin, and leaves only the data',
  { timeout: LONG },
  async () => {
    expect((await run('dpkg', ['--status', 'wirebench'])).code, 'Remove the installed Wirebench first.').toBe(1);
    outputOf('apt-get', 'install', '-y', '--no-install-recommends', DEB);
    onTestFinished(() => run('dpkg', ['--purge', 'wirebench']));
    const installed = linesOf(outputOf('dpkg', '--listfiles', 'wirebench')).filter((path) => /wirebench/.test(path));
    expect(outputOf('dpkg', '--verify', 'wirebench')).toBe('');
    expect(outputOf('desktop-file-validate', '/usr/share/applications/wirebench-desktop.desktop')).toBe('');

    // This computer has more libraries than the package asks for, so running it does not show that it asks for enough.
    const others = ['recommends', 'suggests', 'conflicts', 'breaks', 'replaces', 'enhances'].map(
      (kind) => `--no-${kind}`,
    );
    const dependedOn = linesOf(outputOf('apt-cache', 'depends', '--recurse', '--installed', ...others, 'wirebench'));
    const programs = installed.filter((path) => /(lib\/wirebench\/wirebench-desktop|_handler|\.node)$/.test(path));
    expect(programs.length).toBeGreaterThan(3);
    const needed = outputOf('objdump', '-p', ...programs);
    for (const library of new Set(needed.match(/(?<=NEEDED +)\S+/g))) {
      const owners = linesOf(outputOf('dpkg', '--search', `*/${library}`)).map((line) => line.split(':')[0]);
      expect(
        owners.filter((owner) => dependedOn.includes(owner)),
        library,
      ).not.toEqual([]);
    }

    const user = newUser();
    const esphome = esphomeDouble();
    giveAway(dirname(esphome.program));
    const first = await user.launch(['wirebench-desktop'], { WIREBENCH_ESPHOME: esphome.program });
    const job = mainJob(first.page, 'deb');
    await job.createAdmin();
    await expectSandbox(first);
    await job.editDefinition();
    expect(await job.copyYaml()).toContain('GPIO27');
    await job.compile(esphome);
    await job.flash();
    await job.controlVirtualDevice();
    expect((await first.quit()).code).toBe(0);

    // As on Ubuntu 24.04, where users may make no namespace, so that only the helper can set the sandbox up.
    const second = await user.launch(['wirebench-desktop', '--disable-namespace-sandbox'], {
      WIREBENCH_ESPHOME: user.esphome,
    });
    await expectSandbox(second);
    const api = await signIn(new URL(second.page.url()).origin);
    expect((await api.get('devices/demo/yaml')).data.yaml).toContain('GPIO27');
    await expectCatalogueAndTwin(api);
    expect((await second.quit()).code).toBe(0);
    expect([...first.page.problems, ...second.page.problems]).toEqual([]);

    const data = readdirSync(user.usualDataFolder, { recursive: true });
    outputOf('apt-get', 'purge', '-y', 'wirebench');
    expect(installed.filter(existsSync)).toEqual([]);
    expect(readdirSync(user.usualDataFolder, { recursive: true })).toEqual(data);
  },
);

test('the .tar.gz runs a twin, in the sandbox', { timeout: LONG }, async () => {
  const folder = folderWithSpace();
  outputOf('chmod', 'a+rx', dirname(folder));
  outputOf('tar', '-xzf', `${PACKAGE}.tar.gz`, '-C', folder, '--strip-components=1');
  const user = newUser();
  const app = await user.launch([join(folder, 'wirebench-desktop')], { WIREBENCH_ESPHOME: user.esphome });
  await mainJob(app.page, 'tar').createAdmin();
  await expectSandbox(app);
  await expectCatalogueAndTwin(await signIn(new URL(app.page.url()).origin));
  expect((await app.quit()).code).toBe(0);
});
