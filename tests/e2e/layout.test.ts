import { expect, test } from 'vitest';
import { sharedPage } from '../support/shared-page';

const { app, button, dialog, shown, choose } = sharedPage();
const box = (locator) => locator.first().boundingBox();

test.each([
  ['/admin/deviceCores?view=grid', 300],
  ['/admin/devices?view=grid', 320],
  ['/admin/databases/groups', 500],
])('the cards of %s are at least %i wide, and a column is added as soon as it fits', async (path, minimum) => {
  const { page } = app;
  await page.goto(path);
  const card = page.getByRole('article');
  await card.first().waitFor();
  const row = await box(page.locator('[data-index]'));
  const columns = Math.floor((row.width + 20) / (minimum + 20));
  expect((await box(card)).width).toBeCloseTo((row.width - 20 * (columns - 1)) / columns, 0);
  if (minimum === 320) expect((await box(card)).height).toBe(320);
});

test('page sizes, form columns and the flash modal have their measures', async () => {
  const { page } = app;
  await page.goto('/admin/pages');
  const sizes = page.getByLabel('Items per page');
  expect(await sizes.inputValue()).toBe('25');
  expect(await sizes.evaluate(({ options }) => [...options].map(({ value }) => Number(value)))).toEqual([
    10, 15, 20, 25, 50, 100, 500, 1000,
  ]);
  await button('Add page').click();
  await shown('Require user');
  const [name, route] = [await box(page.getByLabel('Name')), await box(page.getByLabel('Route'))];
  expect(name.width).toBeGreaterThanOrEqual(350);
  expect(route.x - name.x - name.width).toBeCloseTo(30, 0);

  await page.goto('/admin/devices');
  await button('Upload').click();
  await expect.poll(async () => (await box(page.getByRole('dialog'))).width).toBe(400);
  expect((await box(page.getByRole('dialog'))).height).toBeGreaterThanOrEqual(350);
});

test("a definition's SDK waits for its board, and then offers that board's", async () => {
  const { page } = app;
  await page.goto('/admin/deviceDefinitions');
  await button('Add device definition').click();
  expect(await page.getByPlaceholder('Fill board property first').isDisabled()).toBe(true);
  await choose('Board', 'ESP8266 NodeMCU');
  await dialog('Add device definition').getByRole('combobox', { name: 'SDK' }).click();
  await expect.poll(() => page.getByRole('option').filter({ visible: true }).allInnerTexts()).toContain('esphome');
  expect(await page.getByRole('option', { name: 'esphome-arduino' }).count()).toBe(0);
});

test('copying says whether it worked, and a slow list shows a spinner', async () => {
  const { page } = app;
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route('**/adminapi/v1/devices?*', (route) => held.then(() => route.continue()));
  await page.goto('/admin/devices');
  await page.getByRole('status', { name: 'Loading' }).waitFor();
  release();
  const copy = page.getByRole('button', { name: /yaml/i });
  await copy.click();
  await shown('Text copied to clipboard');
  await page.evaluate(() => (navigator.clipboard.writeText = () => Promise.reject(new Error('denied'))));
  await copy.click();
  await shown('Failed to copy text.');
});
