// Sweeps over all screens, for faults that one handler or one column can bring to any of them.
import { beforeAll, expect, test } from 'vitest';
import { starterScreens } from '../support/menu';
import { sharedPage } from '../support/shared-page';

const { app } = sharedPage();
let paths;

beforeAll(async () => {
  await app.api.post('files/site.json', { content: '{ "name": "a", "depth": 1 }' });
  await app.api.post('accounts', { username: 'new@example.com', password: 'long enough', type: 'user' });
  paths = await starterScreens(app.api);
  app.page.on('dialog', (question) => question.accept());
});

const loaded = async () => {
  await app.page.locator('h1:not([data-left])').first().waitFor();
  await app.page.locator('[aria-busy=true]').first().waitFor({ state: 'detached' });
};

/** Within the running app, which is several times quicker than loading it afresh. */
async function goTo(path) {
  await app.page.evaluate((address) => {
    if (address.split('?')[0] !== location.pathname) document.querySelector('h1')?.setAttribute('data-left', '');
    history.pushState(null, '', address);
    dispatchEvent(new PopStateEvent('popstate'));
  }, path);
  await loaded();
}

const FIELDS =
  ':is(textarea, input:is(:not([type]), [type=text], [type=search], [type=password], [type=email])):visible:not([readonly], [disabled], [aria-hidden], .monaco-editor *)';
const KEYS = ['x', '1', 'Space', ',', '-', 'e', 'a', '/', 'y', 'Backspace', 'Home', 'Delete'];
const TYPED = '1 ,-ea/';

async function pressKeys() {
  for (const key of ['ControlOrMeta+a', ...KEYS]) await app.page.keyboard.press(key);
}

/** The fields that do not hold what was typed. Fields of one look share their handlers, so a few of a long form do. */
async function faultsIn(place, within) {
  const faults = [];
  const fields = await within.locator(FIELDS).elementHandles();
  for (const field of fields.slice(0, 6).toReversed()) {
    if (!(await field.isVisible())) continue;
    const before = await field.inputValue();
    await field.focus();
    await pressKeys();
    const [value, html] = await field.evaluate((input) => [input.value, input.outerHTML.slice(0, 200)]);
    if (value !== TYPED) faults.push(`${place}: "${value}" in ${html}`);
    await field.fill(before);
  }
  return { faults, count: fields.length };
}

test('each list finds its first row by all that its cells show', async () => {
  const { page } = app;
  const missed = [];
  let lists = 0;
  await page.goto('/404');
  for (const path of paths) {
    await goTo(path);
    const row = page.locator('main tbody tr:has(td:nth-child(2))').first();
    if (!(await page.getByRole('searchbox').count()) || !(await row.count()) || path.includes('files')) continue;
    await page.getByText('Asking ESPHome').first().waitFor({ state: 'detached' });
    const shown = await row.evaluate((cells) => {
      for (const button of cells.querySelectorAll('td:last-child button')) button.style.display = 'none';
      return cells.innerText;
    });
    // A dash is an empty cell. A count changes meanwhile, and yes and no are asked for as filters.
    const words = shown.split(/[\s,]+/).filter((word) => !/^(|–|empty|·|yes|no|\d+)$/i.test(word));
    const answer = page.waitForResponse((response) => new URL(response.url()).searchParams.get('search'));
    await goTo(`${path}?search=${encodeURIComponent(words.join(' '))}`);
    if (!((await (await answer).json()).data.total > 0)) missed.push(`${path}: ${words.join(' ')}`);
    lists++;
  }
  expect([missed, lists > 10]).toEqual([[], true]);
});

test('every key reaches the fields of each screen, and of the dialog that adds to it', async () => {
  const { page } = app;
  const found = [];
  await page.goto('/404');
  const opened = page.locator('[role=dialog], [role=menu]').last();
  await page.addLocatorHandler(page.getByRole('button', { name: 'Discard' }), (discard) => discard.click());
  for (const path of ['/password', ...paths]) {
    await goTo(path);
    found.push(await faultsIn(path, page.locator('main')));
    // Those that add a port, a sample or a rule ask nothing.
    const add = page
      .locator('main div:has(> div > div > h1) button:enabled', {
        hasText: /^(Add|New|Publish)\b(?!.*(USB|simulated|sample|rule))/i,
      })
      .first();
    if (!(await add.count())) continue;
    await add.click();
    await expect.poll(() => opened.count(), { message: path }).toBe(1);
    found.push(await faultsIn(`${path}, adding`, opened));
    await page.mouse.click(2, 2);
    await opened.waitFor({ state: 'detached' });
  }
  expect(found.flatMap(({ faults }) => faults)).toEqual([]);
  expect(found.filter(({ count }) => count > 0).length).toBeGreaterThan(15);
});

test.each([
  ['the search box', '/admin/users', undefined, 'header'],
  ['a part', '/admin/deviceDefinitions?design=demo', () => app.page.locator('[data-part="wifi"]').click()],
  ['the object editor', '/admin/files/site.json', undefined, 'main'],
  [
    'the flow editor',
    '/admin/files/custom/apis/visit.ts',
    () => app.page.getByText('Flow', { exact: true }).click(),
    'main',
  ],
])('every key reaches %s', async (place, path, open, within = 'body') => {
  await app.page.goto(path);
  await open?.();
  const scope = within === 'body' ? app.page.locator('[role=dialog]').last() : app.page.locator(within).first();
  await scope.locator(FIELDS).first().waitFor();
  expect((await faultsIn(place, scope)).faults).toEqual([]);
});

test('every key reaches the code editor of a file', async () => {
  await app.api.post('files/notes.txt', { content: 'old' });
  await app.page.goto('/admin/files/notes.txt');
  await app.page.locator('.view-lines').click();
  await pressKeys();
  await app.page.keyboard.press('ControlOrMeta+s');
  await expect.poll(async () => (await app.api.get('files/notes.txt')).data.content).toBe(TYPED);
});
