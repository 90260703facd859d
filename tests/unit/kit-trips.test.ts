import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ancestryOf } from '@core/features/kits/ancestry';
import { RECORD_KINDS } from '@shared/kits/kit';
import { mergeValues } from '@shared/kits/merge';

const DEVICES = ['gate', 'pump'];
const FIELDS = ['a', 'b'];
const PLACES = DEVICES.flatMap((device) => FIELDS.map((field) => `${device}.${field}`));

/**
 * A computer that merges kits as the import does. Beside that it keeps the truth to judge by: every write that it has
 * heard of, each with the writes that its author had heard of.
 */
function computer(name) {
  const rows = [];
  const manifests = new Map();
  const ledger = {
    newestFirst: () => rows,
    get: (id) => rows.find((row) => row.id === id),
    manifestOf: async (id) => manifests.get(id),
  };
  const enter = (manifest, direction) => {
    rows.unshift({ ...manifest, direction, devices: [] });
    manifests.set(manifest.id, manifest);
  };
  const records = Object.fromEntries(DEVICES.map((device) => [device, { a: 0, b: 0 }]));
  const heard = new Set(ORIGINALS);
  const writesAt = (place) => [...heard].filter((write) => write.place === place);
  const latestAt = (place) => writesAt(place).filter((write, _, all) => !all.some(({ after }) => after.has(write)));
  const noteWrite = (place, value, isChoice = false) =>
    heard.add({ place, value, isChoice, after: new Set(writesAt(place)) });

  return {
    records,
    edit(place, value) {
      const [device, field] = place.split('.');
      if (records[device][field] === value) return;
      records[device] = { ...records[device], [field]: value };
      noteWrite(place, value);
    },
    exportKit(devices = DEVICES) {
      const manifest = {
        id: `${name}-${rows.length}`,
        kind: name === 'bench' ? 'field' : 'return',
        lineage: rows.map(({ id }) => id),
        devices: [],
        records: {
          ...Object.fromEntries(RECORD_KINDS.map((kind) => [kind, []])),
          devices: devices.map((id) => ({ id, fields: records[id] })),
        },
      };
      enter(manifest, 'exported');
      return { manifest, writes: [...heard].filter(({ place }) => devices.includes(place.split('.')[0])) };
    },
    async importKit({ manifest, writes }, prefer, valuesAreUnique) {
      const ancestry = await ancestryOf(ledger, manifest);
      for (const write of writes) heard.add(write);
      for (const { id, fields } of manifest.records.devices) {
        const asked = new Set();
        const sides = { base: ancestry.baseOf('devices', id), here: records[id], kit: fields };
        records[id] = mergeValues(sides, (clash) => (asked.add(clash.path[0]), clash[prefer]));
        for (const field of FIELDS) {
          const place = `${id}.${field}`;
          const latest = latestAt(place).map(({ value }) => value);
          if (asked.has(field)) {
            expect(latest.length, `${place} was asked about, though one write replaced all others`).toBeGreaterThan(1);
            noteWrite(place, records[id][field], true);
          } else {
            // An edit that both sides made unaware of each other comes back to each as the other's, even if both undid it.
            const alike = writesAt(place).filter(({ value }) => value === records[id][field]);
            const wasMadeTwice = alike.some((one) =>
              alike.some((other) => one !== other && !one.after.has(other) && !other.after.has(one)),
            );
            if (valuesAreUnique || !wasMadeTwice)
              expect(latest, `${place} went back to a value that had been replaced`).toContain(records[id][field]);
            // A choice only keeps a value, so it gives way to an edit that was made on top of that value.
            const isLost = (write) =>
              write.value !== records[id][field] &&
              !(
                write.isChoice &&
                latestAt(place).some(({ after }) => [...after].some(({ value }) => value === write.value))
              );
            if (valuesAreUnique) expect(latestAt(place).some(isLost), `${place} lost an edit unasked`).toBe(false);
          }
        }
      }
      if (!ledger.get(manifest.id)) enter(manifest, 'imported');
    },
  };
}

const ORIGINALS = PLACES.map((place) => ({ place, value: 0, after: new Set() }));

async function benchAndLaptops(count) {
  const bench = computer('bench');
  const laptops = Array.from({ length: count }, (_, at) => computer(`laptop${at}`));
  const first = bench.exportKit();
  for (const laptop of laptops) await laptop.importKit(first, 'kit');
  return [bench, ...laptops];
}

test('a value that the field changed and changed back, while two kits crossed, comes home', async () => {
  const [bench, laptop] = await benchAndLaptops(1);
  laptop.edit('gate.a', 1);
  const [back, out] = [laptop.exportKit(), bench.exportKit()];
  await bench.importKit(back);
  await laptop.importKit(out);
  laptop.edit('gate.a', 0);
  await bench.importKit(laptop.exportKit());
  expect(bench.records.gate.a).toBe(0);
});

const step = fc.record({
  action: fc.constantFrom('edit', 'edit', 'export', 'import', 'import'),
  who: fc.nat(5),
  place: fc.constantFrom(...PLACES),
  value: fc.nat(2),
  devices: fc.constantFrom(DEVICES, DEVICES, ['gate'], ['pump']),
  age: fc.nat(2),
  prefer: fc.constantFrom('here', 'kit'),
});

test.each([
  [1, false],
  [1, true],
  [2, false],
  [2, true],
])('over random trips of %i laptops, no edit is lost and none is undone (unique values: %s)', async (count, unique) => {
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 60, size: 'max' }), async (steps) => {
      const computers = await benchAndLaptops(count);
      const [outbound, homebound] = [[], []];
      for (const [at, { action, who, place, value, devices, age, prefer }] of steps.entries()) {
        const actor = computers[who % computers.length];
        const [sent, arriving] = actor === computers[0] ? [outbound, homebound] : [homebound, outbound];
        if (action === 'edit') actor.edit(place, unique ? at + 1 : value);
        else if (action === 'export') sent.unshift(actor.exportKit(devices));
        else if (arriving[age]) await actor.importKit(arriving[age], prefer, unique);
      }
    }),
    { seed: 8, numRuns: 200 },
  );
});
