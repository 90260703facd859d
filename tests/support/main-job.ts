import { expect } from 'vitest';
import { sampleImage } from '@simulator/board/sample-image';
import { fileWith } from './boards';
import { screenshot } from './browser';
import { ADMIN } from './core';

export const WIFI_PASSWORD = 'workshop-wifi-7';

/** The main job, step by step, as a newcomer does it on a page of either host. */
export function mainJob(page, host) {
  const button = (name) => page.getByRole('button', { name, exact: true });
  const region = (name) => page.getByRole('region', { name, exact: true });
  const shows = (text, within = page) => within.getByText(text).first().waitFor();
  const follow = (name) => page.getByRole('link', { name, exact: true }).click();
  const look = (name) => screenshot(page, `${host}-${name}`);

  async function followGuide(step) {
    await follow('Get started');
    await follow(step);
  }

  /** By pasting, since a page may write to the clipboard but not read it. */
  async function clipboardText() {
    const field = await page.evaluateHandle(() => document.body.appendChild(document.createElement('textarea')));
    await field.press('ControlOrMeta+v');
    return field.evaluate((element) => (element.remove(), element.value));
  }

  return {
    follow,
    shows,

    async createAdmin() {
      await page.getByLabel('Email').fill(ADMIN.username);
      for (const label of ['Password', 'Repeat password'])
        await page.getByLabel(label, { exact: true }).fill(ADMIN.password);
      await look('setup');
      await button('Create account').click();
      await page.getByRole('heading', { name: 'Get started' }).waitFor();
      await look('guide');
    },

    async editDefinition() {
      await followGuide('Edit the definition');
      await page.locator('.react-flow__node:has([data-part="wifi"])').click();
      await page.getByLabel('Password', { exact: true }).fill(WIFI_PASSWORD);
      await page.locator('.react-flow__node:has([data-part="relay"])').click();
      await page.getByRole('combobox', { name: 'IN pin' }).click();
      await page.getByRole('option', { name: /^GPIO27\b/ }).click();
      await button('Save').click();
      await button('Saved').waitFor();
      await look('editor');
      await button('Close the editor').click();
    },

    /** Shows the device's YAML, and gives what Copy puts on the clipboard. */
    async copyYaml() {
      await followGuide('Open the device');
      await page.getByRole('tab', { name: 'YAML' }).click();
      await shows('substitutions');
      await look('yaml');
      await button('Copy').click();
      await shows('Text copied to clipboard');
      return clipboardText();
    },

    /** With the test double of ESPHome, held at its last line until the log has been seen. */
    async compile(esphome) {
      esphome.behave({ lines: ['Compiling main.cpp'], hang: true });
      await followGuide('Open the device');
      await button('Upload').click();
      await shows('[1/4]');
      await shows('Compiling main.cpp');
      await look('compile');
      await button('Cancel build').click();
      await shows('The build was cancelled.');
      esphome.behave();
      await button('Try again').click();
    },

    async chooseFileForLackOfEsphome() {
      await followGuide('Open the device');
      await button('Upload').click();
      await shows('There is no ESPHome at');
      await look('no-esphome');
      const [chooser] = await Promise.all([
        page.waitForEvent('filechooser'),
        button('Flash a firmware file instead').click(),
      ]);
      await chooser.setFiles(fileWith(sampleImage('ESP32')));
    },

    async flash(port = 'Simulated ESP32 board') {
      await shows('[2/4]');
      await page.getByRole('radio', { name: port }).check();
      expect(await page.getByText('Ports could not be listed').count()).toBe(0);
      await look('port');
      await button('Select').click();
      await shows('Device configured successfully');
      await shows('Verified by MD5');
      await look('flashed');
      await button('Done').click();
    },

    async controlVirtualDevice() {
      await followGuide('Go to its controls');
      await button('Simulate').click();
      await shows(/^Online$/);
      await region('relay').getByRole('switch').click();
      await shows(/^ON$/, region('relay'));
      await shows(/^\d\.\d+ V$/, region('voltage'));
      await look('device');
      await followGuide('Show the messages');
      await shows('demo/sensor/voltage/state');
      await look('messages');
    },
  };
}
