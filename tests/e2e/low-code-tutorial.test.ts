import { expect, test } from 'vitest';
import { screenshot } from '../support/browser';
import { launchDesktop, signInOnPage } from '../support/electron';
import { chooseInMenu } from '../support/menu';
import { scratchFolder } from '../support/scratch';
import { addAdmin } from '../support/serve';
import { finders } from '../support/shared-page';

test('the tutorial: an object, its API, its page and a task, and a virtual device fills the page live', async () => {
  const folder = scratchFolder();
  await addAdmin(folder);
  const page = await signInOnPage(await (await launchDesktop(folder)).page());
  const { button, shown, rowAction, choose } = finders(() => page);
  const goTo = (item, tab) => chooseInMenu(page, item, tab);

  await goTo('Objects and code');
  await button('Add object').click();
  await page.getByLabel('Name').and(page.locator(':focus')).pressSequentially('service');
  await button('Add field').click();
  await page.getByLabel('Key name').fill('bin');
  await page.keyboard.press('Enter');
  await page.getByLabel('Type of bin').waitFor();
  await button('Create').click();
  await rowAction('service', 'Create its API');
  await button('Create').click();
  await shown('API created');
  await goTo('Objects and code');
  await rowAction('service', 'Create its admin page');
  await choose('Show in the menu of', 'workbench');
  await button('Create').click();
  await shown('Page created');

  await goTo('Objects and code', 'Tasks');
  await button('Add task').click();
  await page.getByLabel('Name').fill('service');
  await page.getByLabel('Topic').fill('+/keepalive');
  await page.getByLabel('Schedule').fill('0 7 * * 1');
  await button('Create').click();
  await rowAction('service', 'Edit Task file');
  await page.getByText('Flow', { exact: true }).click();
  await button('Create record').click();
  const node = page.getByRole('group', { name: /^Create record/ });
  await node.getByLabel('Object', { exact: true }).fill('service');
  await button('Add at the end of Fields').click();
  await page.getByRole('menuitem', { name: 'Property' }).click();
  await node.getByLabel('Name').fill('bin');
  await button('Write Value as code', node).click();
  await node.getByLabel('Value', { exact: true }).fill("message?.device ?? 'all'");
  await page.keyboard.press('Control+s');
  await shown('Saved');
  await screenshot(page, 'tutorial-flow');
  await button('Close', page.getByRole('dialog')).click();

  await goTo('Devices');
  await page.getByRole('cell', { name: 'demo', exact: true }).first().click();
  await button('Simulate').click();
  await button('Press…').click();
  await page.getByRole('menuitem', { name: 'button' }).click();
  await goTo('Visits');
  await page.getByRole('cell', { name: 'inspected' }).first().waitFor();

  // The next keep-alive comes while the page is open, and nothing is clicked.
  await goTo('Service');
  await page.getByRole('cell', { name: 'demo', exact: true }).first().waitFor();
  const total = async () => Number(await page.getByTestId('total').innerText());
  await expect.poll(total).toBeGreaterThan(await total());
  await screenshot(page, 'tutorial-page');
  expect(page.problems).toEqual([]);
});
