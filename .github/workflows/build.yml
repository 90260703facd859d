name: Test and package

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  every-suite:
    runs-on: ubuntu-24.04
    # The peers come from Debian, whose Chromium is a plain package.
    container:
      image: node:20-bookworm
      # Tests trace the packaged app, and make network namespaces.
      options: --init --shm-size 1g --cap-add SYS_PTRACE --cap-add SYS_ADMIN --cap-add NET_ADMIN --security-opt apparmor=unconfined
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: .ci/run

  package:
    strategy:
      fail-fast: false
      matrix:
        # Each is packaged on its own kind of computer, since npm installs esbuild's program for that kind alone.
        include:
          - { name: linux-x64, runner: ubuntu-24.04 }
          - { name: windows-x64, runner: windows-2025 }
          - { name: mac-arm64, runner: macos-15 }
          - { name: mac-x64, runner: macos-15-intel }
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - run: npm test
        if: runner.os != 'Windows'
      - name: Run the tests that do not start a script as ESPHome
        if: runner.os == 'Windows'
        run: npm test -- --exclude "**/api/{bench,firmware,kits,kit-refusals}.test.ts"
        shell: bash
      - run: npm run package
        env:
          CSC_IDENTITY_AUTO_DISCOVERY: 'false'
      - name: Do the main job in the packaged app
        # On Linux the other job does.
        if: runner.os != 'Linux'
        run: npx vitest run --project e2e main-job-desktop
        env:
          CSC_IDENTITY_AUTO_DISCOVERY: 'false'
      - uses: actions/upload-artifact@v4
        with:
          name: wirebench-${{ matrix.name }}
          path: dist/Wirebench-*
          if-no-files-found: error
