import { expect, test } from 'vitest';
import { screenshot } from '../support/browser';
import { esphomeDouble } from '../support/esphome-double';
import { post } from '../support/kits';
import { ANSWER_SECONDS, scriptedBoard } from '../support/scripted-board';
import { sharedPage } from '../support/shared-page';

const { app, button, inspect, shown } = sharedPage();

async function retype(label, text) {
  await app.page.getByRole('textbox', { name: label }).focus();
  await app.page.keyboard.press('Control+a');
  await app.page.keyboard.type(text);
}

test('a rollout is planned from the overview, halts at a board that goes silent, and is undone', async () => {
  const { core, page } = app;
  await post(core, 'settings/esphome', { program: esphomeDouble().program });
  const boards = [];
  for (const name of ['gate', 'hoist', 'lamp']) boards.push(await scriptedBoard(core, name, { tags: ['yard'] }));
  boards[1].fate = 'dead';
  await page.goto('/admin/fleet');
  await shown('Revision 1');
  await screenshot(page, 'rollout-overview');
  await page.getByRole('link', { name: 'Roll out' }).click();
  await retype('First waves', '1; 1');
  await retype('Healthy for', '0');
  await retype('Time to answer', String(ANSWER_SECONDS));
  await shown('3 devices in 3 waves');
  await inspect('rollout-plan');
  await button('Roll out to 3 devices').click();
  await shown('Out of reach: hoist');
  await shown('Halted');
  await inspect('rollout-halted');

  Object.assign(boards[1], { isDead: false, fate: undefined });
  await button('Undo').click();
  await button('Put back').click();
  await shown('Undone');
  expect(boards.map(({ received }) => received.length)).toEqual([2, 2, 0]);
  await button('All rollouts').click();
  await shown('Put back: gate, hoist.');
  await screenshot(page, 'rollout-list');
});
