// Makes the .tar.gz and the .deb from electron-builder's unpacked folder. Its own targets for them download their tools.
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';

const { version, productName, author } = JSON.parse(readFileSync('package.json', 'utf8'));
const PROGRAM = 'wirebench-desktop';
const UNPACKED = process.arch === 'x64' ? 'dist/linux-unpacked' : `dist/linux-${process.arch}-unpacked`;
const NAME = `${productName}-${version}-linux-${process.arch}`;
// The variables that Debian's own tools read. A package must name an address, and the project has none.
const MAINTAINER = `${process.env.DEBFULLNAME ?? author} <${process.env.DEBEMAIL ?? 'nobody@wirebench.invalid'}>`;

const run = (program, ...args) => execFileSync(program, args, { encoding: 'utf8' }).trim();

function makeArchive() {
  const file = `dist/${NAME}.tar.gz`;
  run(
    'tar',
    '-czf',
    file,
    '--owner=0',
    '--group=0',
    '--mode=go=rX',
    `--transform=s,^\\.,${NAME},S`,
    '-C',
    UNPACKED,
    '.',
  );
  return file;
}

function copyright() {
  return `${readFileSync('LICENSE', 'utf8')}
The licences of Electron and Chromium are in /usr/lib/wirebench, as
LICENSE.electron.txt and LICENSES.chromium.html. Those of the other bundled
packages are in THIRD-PARTY-NOTICES.txt, beside this file.
`;
}

function changelog() {
  const date = new Date().toUTCString().replace('GMT', '+0000');
  const entry = `wirebench (${version}) unstable; urgency=medium\n\n  * Release ${version}.\n\n -- ${MAINTAINER}  ${date}\n`;
  return gzipSync(entry, { level: 9 });
}

/** The package has no scripts: dpkg's triggers refresh the menus and icons, and nothing is left to remove by hand. */
function makeDeb(root) {
  const app = join(root, 'usr/lib/wirebench');
  cpSync(UNPACKED, app, { recursive: true, verbatimSymlinks: true });
  const files = {
    [`share/applications/${PROGRAM}.desktop`]: readFileSync(`build/linux/${PROGRAM}.desktop`),
    [`share/icons/hicolor/32x32/apps/${PROGRAM}.png`]: readFileSync('resources/icons/tray.png'),
    [`share/icons/hicolor/256x256/apps/${PROGRAM}.png`]: readFileSync('resources/icons/window.png'),
    [`share/icons/hicolor/scalable/apps/${PROGRAM}.svg`]: readFileSync('src/renderer/ui/logo.svg'),
    'share/doc/wirebench/copyright': copyright(),
    'share/doc/wirebench/changelog.gz': changelog(),
    'share/doc/wirebench/THIRD-PARTY-NOTICES.txt': readFileSync('out/THIRD-PARTY-NOTICES.txt'),
    'share/lintian/overrides/wirebench': readFileSync('build/linux/lintian-overrides'),
  };
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, 'usr', path)), { recursive: true });
    writeFileSync(join(root, 'usr', path), content);
  }
  mkdirSync(join(root, 'usr/bin'));
  symlinkSync(`../lib/wirebench/${PROGRAM}`, join(root, 'usr/bin', PROGRAM));

  const fields = [
    `Version: ${version}`,
    `Architecture: ${run('dpkg', '--print-architecture')}`,
    `Maintainer: ${MAINTAINER}`,
    `Installed-Size: ${parseInt(run('du', '-sk', '--apparent-size', root))}`,
  ];
  mkdirSync(join(root, 'DEBIAN'));
  writeFileSync(join(root, 'DEBIAN/control'), `${readFileSync('build/linux/control', 'utf8')}${fields.join('\n')}\n`);
  const sums = run('env', '-C', root, 'find', 'usr', '-type', 'f', '-exec', 'md5sum', '{}', '+');
  writeFileSync(join(root, 'DEBIAN/md5sums'), `${sums}\n`);

  // Whatever the builder's umask was.
  run('chmod', '-R', 'u+w,go=rX', root);
  run(
    'find',
    app,
    '-type',
    'f',
    '(',
    '-name',
    '*.so*',
    '-o',
    '-name',
    '*.node',
    ')',
    '-exec',
    'chmod',
    '644',
    '{}',
    '+',
  );
  // Where users may not make namespaces, as on Ubuntu 24.04, Chromium's sandbox needs its helper to run as root.
  chmodSync(join(app, 'chrome-sandbox'), 0o4755);

  const file = `dist/${NAME}.deb`;
  run('dpkg-deb', '--root-owner-group', '-Zxz', '-z3', '--build', root, file);
  return file;
}

if (process.platform === 'linux') {
  console.log(`Wrote ${makeArchive()}`);
  if (spawnSync('dpkg-deb', ['--version']).error) console.log('No .deb was made, since dpkg-deb is not installed.');
  else {
    const root = 'dist/deb';
    rmSync(root, { recursive: true, force: true });
    console.log(`Wrote ${makeDeb(root)}`);
    rmSync(root, { recursive: true });
  }
}
