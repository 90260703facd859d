import fc from 'fast-check';
import { expect, test } from 'vitest';
import { generate, preview } from '@shared/definitions/generate';
import { editedSource } from '@shared/definitions/import/export';
import { importDefinition } from '@shared/definitions/import/importing';
import { secretsIn } from '@shared/definitions/secrets';
import { boards, cores, designFrom, designWith, identity, part } from '../support/designs';
import { checkWithEsphome } from '../support/esphome-check';
import { AWKWARD_PASSWORDS, wifiPassword } from '../support/passwords';

const passwords = [...AWKWARD_PASSWORDS, ...fc.sample(wifiPassword, { seed: 12, numRuns: 150 })];
const HEAD = 'esphome:\n  name: a\nesp8266:\n  board: esp12e\n';
const imported = (yaml) => designFrom(importDefinition('a', yaml, boards, cores));

/** ESPHome takes 127 networks, so one run reads many passwords. */
const batches = [passwords.slice(0, 100), passwords.slice(100)];
const networks = (batch, written) =>
  `wifi:\n  networks:\n${batch.map((each, at) => `    - ssid: n${at}\n      password: ${written(each, at)}\n`).join('')}`;

async function passwordsRead(configurations) {
  const results = await checkWithEsphome(configurations);
  return results.flatMap(({ config, log }) => config?.wifi.networks.map(({ password }) => password) ?? log);
}

test("ESPHome reads back any Wi-Fi password from a user's secrets.yaml, from a list there, and from an imported file", async () => {
  const device = { ...identity, substitutions: { apn: 'em' } };
  const designs = [
    (batch) => ({
      ...imported(HEAD + networks(batch, (_, at) => `!secret p${at}`)),
      secrets: secretsIn(batch.map((each, at) => `p${at}: ${JSON.stringify(each)}\n`).join('')),
    }),
    (batch) => ({
      ...imported(`${HEAD}wifi:\n  networks: !secret networks\n`),
      secrets: secretsIn(networks(batch, (each) => JSON.stringify(each)).replace('wifi:\n', '')),
    }),
    (batch) => imported(HEAD + networks(batch, (each) => JSON.stringify(each))),
  ].flatMap((design) => batches.map(design));
  const read = await passwordsRead(designs.map((design) => generate(design, device)));
  expect(read).toEqual([...passwords, ...passwords, ...passwords]);
});

test('ESPHome reads back a password typed into the Wi-Fi part, drawn or imported', async () => {
  const awkward = AWKWARD_PASSWORDS.slice(0, 4);
  const configurations = awkward.flatMap((password) => {
    const drawn = designWith([part('wifi', { ssid: password, password })], { chip: 'ESP8266' });
    const before = imported(`${HEAD}wifi:\n  ssid: a\n  password: old-password\n`);
    const edited = imported(
      editedSource({ ...before, parts: [{ ...before.parts[0], params: { ssid: 'a', password } }] }),
    );
    expect(edited.parts[0].params.password).toBe(password);
    return [preview(drawn), generate(edited, identity)];
  });
  expect(await passwordsRead(configurations)).toEqual(awkward.flatMap((password) => [password, password]));
});
