import { mkdirSync, readFileSync, writeFileSync, existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { sharedPage } from '../support/shared-page';

const { app, button, dialog, shown, rowAction, inspect } = sharedPage();
const onDisk = (path) => join(app.core.dataFolder, 'files', path);
const read = (path) => readFileSync(onDisk(path), 'utf8');
function write(path, content) {
  mkdirSync(dirname(onDisk(path)), { recursive: true });
  writeFileSync(onDisk(path), content);
}
async function answer(text) {
  await app.page.getByRole('dialog').last().getByRole('textbox').fill(text);
  await app.page.keyboard.press('Enter');
}
async function typeAtEnd(text) {
  await app.page.locator('.monaco-editor .view-line').first().click();
  await app.page.keyboard.press('Control+End');
  await app.page.keyboard.type(text);
}
async function save() {
  await app.page.keyboard.press('Control+s');
  await shown('Saved');
}

test('files are created, uploaded, dropped, renamed, moved, downloaded, deleted and restored', async () => {
  const { page } = app;
  await page.goto('/admin/files');
  await button('New folder').click();
  await answer('site 100% #1');
  await page.getByRole('link', { name: 'site 100% #1' }).click();
  await shown('This folder is empty');
  const upload = (text) =>
    page
      .locator('input[type=file]')
      .setInputFiles({ name: 'a.txt', mimeType: 'text/plain', buffer: Buffer.from(text) });
  await upload('one');
  await shown('Uploaded 1 file');
  await upload('two');
  await button('Replace').click();
  await expect.poll(() => read('site 100% #1/a.txt')).toBe('two');
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(['dropped'], 'b.txt'));
    return transfer;
  });
  await page.getByTestId('drop-zone').dispatchEvent('drop', { dataTransfer });
  await rowAction('b.txt', 'Rename');
  await answer('a.txt');
  await page.getByText('already exists').waitFor();
  await answer('c.txt');
  await page.getByRole('link', { name: 'c.txt' }).waitFor();
  await inspect('files-folder');
  const [download] = await Promise.all([page.waitForEvent('download'), rowAction('c.txt', 'Download')]);
  expect(readFileSync(await download.path(), 'utf8')).toBe('dropped');
  await rowAction('c.txt', 'Move');
  await answer('/');
  await page.getByRole('navigation', { name: 'Folders above' }).getByRole('link', { name: 'Files' }).click();
  await page.getByRole('link', { name: 'c.txt' }).dragTo(page.getByRole('link', { name: 'custom' }));
  await expect.poll(() => existsSync(onDisk('custom/c.txt'))).toBe(true);
  await rowAction('site 100% #1', 'Delete');
  await button('Delete').click();
  await shown('Deleted site 100% #1');
  for (const name of ['Settings', 'Trash']) await page.getByRole('link', { name }).click();
  await page
    .getByRole('row', { name: /site 100% #1 / })
    .first()
    .getByRole('button', { name: 'Restore' })
    .click();
  await expect.poll(() => existsSync(onDisk('site 100% #1/a.txt'))).toBe(true);
});

test('a save keeps the BOM and each line end, never overwrites silently, and Escape asks before leaving', async () => {
  const { page } = app;
  write('notes.txt', '\ufeffone\r\ntwo\nthree\r\n');
  await page.goto('/admin/users?editFile=notes.txt');
  await typeAtEnd('fourx');
  // In one go, as on a busy machine: nothing is drawn between the last key and the save.
  await page.evaluate(() => {
    const press = (key) =>
      document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { bubbles: true, ...key }));
    press({ key: 'Backspace', keyCode: 8 });
    press({ key: 's', ctrlKey: true });
  });
  await shown('Saved');
  expect(read('notes.txt')).toBe('\ufeffone\r\ntwo\nthree\r\nfour');

  await typeAtEnd(' 4');
  write('notes.txt', 'from an outside editor');
  await page.keyboard.press('Control+s');
  await page.getByText('was changed on disk since it was opened').waitFor();
  await page.locator('.monaco-diff-editor').getByText('outside').first().waitFor();
  await inspect('files-conflict');
  expect(read('notes.txt')).toBe('from an outside editor');
  await button('Save mine anyway').click();
  await expect.poll(() => read('notes.txt')).toBe('\ufeffone\r\ntwo\nthree\r\nfour 4');

  await typeAtEnd('4');
  await page.keyboard.press('Escape');
  await button('Keep editing').click();
  await dialog('Are you sure you want to leave?').waitFor({ state: 'detached' });
  await page.keyboard.press('Escape');
  await button('Discard').click();
  await dialog('notes.txt').waitFor({ state: 'detached' });
  await page.goto('/admin/files/custom/tasks/visit.ts');
  await shown('The saved version is running.');
  await page.keyboard.press('Escape');
  await page.getByRole('heading', { name: 'tasks' }).waitFor();
});

test('the object editor changes values in place and leaves the rest of a JSON file as it was', async () => {
  const { page } = app;
  write(
    'site.json',
    '{\n    "serial": 12345678901234567890,\n    "name": "north",\n    "gates": [1.50, 2],\n    "open": true\n}\n',
  );
  await page.goto('/admin/files/site.json');
  await page.getByLabel('Value of name').fill('south "2"');
  await page.getByLabel('Value of open').click();
  await button('Remove gates 1').click();
  await button('Add to the file').click();
  await answer('depth');
  await page.getByLabel('Type of depth').selectOption('number');
  await page.getByLabel('Value of depth').fill('2,5');
  await page.keyboard.press('Enter');
  await shown('Not applied. Write a number such as -12.5');
  await inspect('files-json');
  await page.getByLabel('Value of depth').fill('2.5');
  await save();
  expect(read('site.json')).toBe(
    '{\n    "serial": 12345678901234567890,\n    "name": "south \\"2\\"",\n    "gates": [1.50],\n    "open": false,\n    "depth": 2.5\n}\n',
  );
  write('broken.json', '{"a": ');
  await page.goto('/admin/files/broken.json');
  await button('Mend it in the code view').click();
  await page.locator('.monaco-editor').waitFor();
});

test('the editor completes our module, marks type errors, and names the line that does not compile', async () => {
  const { page } = app;
  await page.goto('/admin/files/custom/tasks/visit.ts');
  await typeAtEnd('collections.vis');
  await page.keyboard.press('Control+Space');
  await page.locator('.suggest-widget').getByText('visit').first().waitFor();
  expect(await page.locator('.squiggly-error').count()).toBeLessThan(2);
  await page.keyboard.press('Enter');
  await page.keyboard.type('.get(5);');
  await page.locator('.squiggly-error').first().waitFor();
  await expect
    .poll(async () => {
      await page.keyboard.press('F8');
      return page.locator('.marker-widget').allInnerTexts();
    })
    .toEqual([expect.stringContaining("'number' is not assignable to parameter of type 'string'")]);
  await page.keyboard.press('Escape');
  await typeAtEnd('\nconst = 1;');
  await save();
  await page.getByText(/^Line 15: Expected identifier/).waitFor();
  await shown('The last good version is still running.');
  await inspect('files-code');
});

test('the flow view edits, adds, moves and removes nodes, and the code follows', async () => {
  const { page, api } = app;
  await api.post('apis', { name: 'router', template: 'iot-router' });
  const before = read('custom/apis/router.ts');
  const node = (name) => page.getByRole('group', { name: new RegExp(`^${name}, line`) });
  await page.setViewportSize({ width: 1280, height: 1200 });
  await page.goto('/admin/apis');
  await page.getByRole('cell', { name: 'router', exact: true }).click();
  await page.getByText('Flow', { exact: true }).click();
  await node('On device message').waitFor();
  await save();
  expect(read('custom/apis/router.ts')).toBe(before);

  await node('Send action').getByLabel('Action', { exact: true }).fill('on');
  await node('Condition').getByLabel('If').fill('message.text ===');
  await page.keyboard.press('Enter');
  await page.getByText(/^Not applied\. Line \d+: Unexpected token/).waitFor();
  await page.keyboard.press('Escape');
  await button('Create record').dragTo(button('Add at the end of Then'));
  expect(await node('Create record').getAttribute('data-selected')).toBe('true');
  await node('Create record').getByLabel('Object', { exact: true }).fill('visit');
  await button('Add at the end of Fields').click();
  await page.getByRole('menuitem', { name: 'Property' }).click();
  await node('Create record').getByLabel('Name').fill('bin');
  await button('Write Value as code', node('Create record')).click();
  await node('Create record').getByLabel('Value', { exact: true }).fill('message.device');
  await button('Move up', node('Create record')).first().click();
  await button('Remove', node('Call')).click();
  await button('Undo').click();
  await node('Call').getByText('Call').dragTo(button('Add at the end of Else'));
  await inspect('files-flow');
  await save();
  expect(read('custom/apis/router.ts')).toBe(
    before.replace('log }', 'log, collections }').replace(
      / {6}log\.info[^]*?\n {6}}\n/,
      `      if (message.text === 'ON') {
        await collections['visit'].create({
          bin: message.device
        });
        await devices.send(message.device, 'relay', 'on');
      } else {
        log.info(message.device, 'button', message.text);
      }
`,
    ),
  );

  await api.post('pages', { name: 'hello' });
  await page.goto('/admin/files/custom/pages/hello.tsx');
  await page.getByText('Flow', { exact: true }).click();
  await node('Text').first().getByLabel('Text').fill('Fish & <chips>');
  await save();
  await inspect('files-flow-jsx');
  await page.goto('/hello');
  await page.getByRole('heading', { name: 'Fish & <chips>' }).waitFor();
  await page.setViewportSize({ width: 1280, height: 720 });
});

function tetrahedronGlb() {
  const corners = [
    [1, 1, 1],
    [1, -1, -1],
    [-1, 1, -1],
    [-1, -1, 1],
  ];
  const data = Buffer.from(new Float32Array([0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2].flatMap((at) => corners[at])).buffer);
  const text = JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 12, type: 'VEC3', min: [-1, -1, -1], max: [1, 1, 1] }],
    bufferViews: [{ buffer: 0, byteLength: data.length }],
    buffers: [{ byteLength: data.length }],
  });
  const json = Buffer.from(text.padEnd(Math.ceil(text.length / 4) * 4));
  const words = (...values) => Buffer.from(new Uint32Array(values).buffer);
  const chunks = Buffer.concat([
    words(json.length),
    Buffer.from('JSON'),
    json,
    words(data.length),
    Buffer.from('BIN\0'),
    data,
  ]);
  return Buffer.concat([Buffer.from('glTF'), words(2, chunks.length + 12), chunks]);
}

test('pictures and models are shown, an SVG never runs, and other files say that there is no viewer', async () => {
  const { page, api } = app;
  write(
    'sign.svg',
    '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"><script>top.ran = true</script></svg>',
  );
  write('case.glb', tetrahedronGlb());
  write('cut.glb', tetrahedronGlb().subarray(0, 60));
  write('dump.bin', Buffer.from([0, 255, 1]));
  await page.goto('/admin/files/sign.svg');
  await expect.poll(() => page.getByRole('img', { name: 'sign.svg' }).evaluate((image) => image.naturalWidth)).toBe(40);
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
  await page.goto('/admin/files/case.glb');
  await page.getByText('4 triangles').waitFor();
  await inspect('files-model');
  await page.goto('/admin/files/cut.glb');
  await page.getByText('This is not a glTF model that can be read').waitFor();
  await page.goto('/admin/files/dump.bin');
  await shown('No viewer exists for this file type.');
  await page.goto('/admin/files/gone.txt');
  await shown('Error: There is no file "gone.txt"');

  const { data } = await api.post('resources', { name: 'Sign', type: 'image', url: 'files/sign.svg' });
  await page.goto(`/admin/resources?item=${data.id}`);
  await expect
    .poll(() => page.getByRole('img', { name: 'files/sign.svg' }).evaluate((image) => image.naturalWidth))
    .toBe(40);
});

test('a .gltf is shown with the geometry beside it, and a rename refuses a slash', async () => {
  const { page } = app;
  const model = {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3', min: [0, 0, 0], max: [1, 1, 0] }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ uri: 'lid%20shape.bin', byteLength: 36 }],
  };
  write('lid.gltf', JSON.stringify(model));
  await page.goto('/admin/files/lid.gltf');
  await shown('This model needs the file "lid shape.bin". Upload that too.');
  write('lid shape.bin', Buffer.from(new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]).buffer));
  await page.reload();
  await page.getByText('1 triangle.').waitFor();
  await inspect('files-gltf');

  await page.goto('/admin/files');
  await rowAction('lid.gltf', 'Rename');
  await dialog('Rename lid.gltf').getByRole('textbox').pressSequentially('a/');
  await page.keyboard.press('Enter');
  await page.getByText('A name cannot hold /').waitFor();
  expect(existsSync(onDisk('lid.gltf'))).toBe(true);
});
