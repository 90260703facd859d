import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Arch } from 'electron-builder';

const suppliedElectron = process.env.ELECTRON_OVERRIDE_DIST_PATH;

/** @type {import('electron-builder').Configuration} */
export default {
  appId: 'app.wirebench.desktop',
  copyright: 'The Wirebench contributors',
  artifactName: '${productName}-${version}-${os}-${arch}.${ext}',
  directories: { output: 'dist', buildResources: 'build' },
  publish: null,
  ...(suppliedElectron && {
    electronDist: suppliedElectron,
    electronVersion: readFileSync(join(suppliedElectron, 'version'), 'utf8').trim(),
  }),

  files: [
    'out/{main,preload,renderer,starter-cache}/**',
    'out/THIRD-PARTY-NOTICES.txt',
    'docs/**',
    'LICENSE',
    // Named as file sets, since plain patterns leave out every .d.ts, and users' editors need ours.
    { from: 'resources', to: 'resources' },
    { from: 'workspace-data', to: 'workspace-data' },
    '!node_modules/node-addon-api/**',
    '!node_modules/@serialport/bindings-cpp/{src,build}/**',
    // Bindings for other systems, and for musl, with which Electron does not run.
    `!node_modules/@serialport/bindings-cpp/prebuilds/!(${process.platform}-*${process.arch}*)/**`,
    '!node_modules/**/{*.musl.node,musl_*/**}',
    '!node_modules/esbuild/bin/**',
    '!node_modules/koffi/{doc,lib,vendor}/**',
  ],
  asarUnpack: [
    'node_modules/@esbuild/**',
    'node_modules/@serialport/bindings-cpp/prebuilds/**',
    'node_modules/@koromix/**',
  ],
  // The prebuilt bindings of serialport and koffi use Node-API, which is the same in every Electron.
  npmRebuild: false,
  electronLanguages: ['en-US', 'en'],

  electronFuses: {
    runAsNode: false,
    enableNodeOptionsEnvironmentVariable: false,
    enableNodeCliInspectArguments: false,
    enableEmbeddedAsarIntegrityValidation: true,
    onlyLoadAppFromAsar: true,
    grantFileProtocolExtraPrivileges: false,
    // Changing a fuse breaks the signature, without which Apple silicon runs nothing.
    resetAdHocDarwinSignature: true,
  },

  /** npm installs esbuild's program for this computer alone. An app without the right one could compile no user code. */
  beforePack({ electronPlatformName, arch }) {
    const target = `${electronPlatformName}-${Arch[arch]}`;
    if (!existsSync(join('node_modules', '@esbuild', target))) {
      throw new Error(`esbuild is not installed for ${target}. Package on a computer of that kind.`);
    }
  },

  win: { target: 'nsis' },
  nsis: { oneClick: false, allowToChangeInstallationDirectory: true },

  mac: {
    target: 'dmg',
    icon: 'build/icon-mac.png',
    category: 'public.app-category.developer-tools',
    hardenedRuntime: true,
    entitlements: 'build/entitlements.mac.plist',
    entitlementsInherit: 'build/entitlements.mac.plist',
    extendInfo: {
      NSLocalNetworkUsageDescription:
        'Boards on your network sign in to the MQTT broker, and get updates over the air.',
    },
  },

  linux: {
    // scripts/package-linux.js makes the .deb and the .tar.gz from this folder.
    target: 'dir',
    // `wirebench` is the command line.
    executableName: 'wirebench-desktop',
  },
};
