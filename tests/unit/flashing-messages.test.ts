import { expect, test } from 'vitest';
import { failedBuild } from '@core/features/esphome/build-error';
import { diagnose } from '@shared/flasher/boot-diagnosis';

test.each([
  ['configuration', 2, 'Failed config'],
  ['configuration', 1, "wirebench-device.yaml:31:5: error: 'nope' was not declared in this scope"],
  ['network', 1, 'ERROR Failed to download from all mirrors:'],
  ['network', 1, 'urllib.error.URLError: <urlopen error [Errno -3]>'],
  ['network', 2, "fatal: unable to access 'https://example.invalid/': Could not resolve host"],
  ['toolchain', 1, 'cc1plus: out of memory allocating 65536 bytes'],
  ['toolchain', 1, 'WARNING Download failed (Max retries exceeded), trying again'],
])('it is the %s that failed, given exit code %i and "%s"', (kind, code, line) => {
  expect(failedBuild(code, ['INFO Reading configuration', line]).failure.kind).toBe(kind);
});

const crash = 'rst:0xc (SW_CPU_RESET),boot:0x13 (SPI_FAST_FLASH_BOOT)';
const powerOn = 'rst:0x1 (POWERON_RESET),boot:0x13 (SPI_FAST_FLASH_BOOT)';

test.each([
  ['Brownout', [crash, 'Brownout detector was triggered', crash, crash]],
  ['download mode', [powerOn, 'waiting for download']],
  ['download mode', [' ets Jan  8 2013,rst cause:2, boot mode:(1,6)']],
  ['no firmware', ['invalid header: 0xffffffff']],
  ['crashed', ["Guru Meditation Error: Core  1 panic'ed (LoadProhibited)"]],
  ['keeps restarting', [crash, crash, crash]],
  ['garbled', ['\ufffd\ufffdx\ufffd'.repeat(5)]],
])('the monitor explains: %s', (title, lines) => {
  expect(diagnose(lines.map((text) => ({ text, at: 0 }))).title).toContain(title);
});

test('resets by the user, and troubles from before the last one, are no diagnosis', () => {
  const lines = ['Brownout detector was triggered', powerOn, powerOn, powerOn, '[I][app]: setup() finished'];
  expect(diagnose(lines.map((text) => ({ text, at: 0 })))).toBeUndefined();
});
