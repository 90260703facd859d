import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ancestryOf } from '@core/features/kits/import/ancestry';
import { RECORD_KINDS } from '@shared/kits/kit';
import { mergeValues } from '@shared/records/merge';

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
  const wasMadeTwice = (place) =>
    writesAt(place).some((one, _, all) =>
      all.some((other) => one !== other && one.value === other.value && !one.after.has(other) && !other.after.has(one)),
    );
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
        const sides = { base: ancestry.baseOf('devices', id), ours: records[id], theirs: fields };
        records[id] = mergeValues(sides, (clash) => (asked.add(clash.path[0]), clash[prefer]));
        for (const field of FIELDS) {
          const place = `${id}.${field}`;
          const latest = latestAt(place).map(({ value }) => value);
          if (asked.has(field)) {
            // After an edit was made twice, the kits do not tell which side's value the other has replaced.
            if (!wasMadeTwice(place))
              expect(latest.length, `${place} was asked about, though one write replaced all others`).toBeGreaterThan(
                1,
              );
            noteWrite(place, records[id][field], true);
          } else {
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
  for (const laptop of laptops) await laptop.importKit(first, 'theirs');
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

test('an edit that both sides made, sent and undid does not come back unasked', async () => {
  const both = await benchAndLaptops(1);
  const sent = both.map((each) => (each.edit('gate.a', 1), each.exportKit()));
  for (const each of both) each.edit('gate.a', 0);
  for (const [at, each] of both.entries()) await each.importKit(sent[1 - at], 'ours');
  for (const [at, each] of both.entries()) await each.importKit(both[1 - at].exportKit(), 'theirs');
  expect(both.map(({ records }) => records.gate.a)).toEqual([0, 0]);
});

const step = fc.record({
  action: fc.constantFrom('edit', 'edit', 'export', 'import', 'import'),
  who: fc.nat(5),
  place: fc.constantFrom(...PLACES),
  value: fc.nat(2),
  devices: fc.constantFrom(DEVICES, DEVICES, ['gate'], ['pump']),
  age: fc.nat(2),
  prefer: fc.constantFrom('ours', 'theirs'),
});

/** On one switch, the same edit is made on both sides and undone all the time. */
const KINDS = {
  unique: (_step, at) => ({ value: at + 1 }),
  repeated: () => ({}),
  'one switch': () => ({ place: 'gate.a', devices: ['gate'], flips: true }),
};

test.each([1, 2].flatMap((count) => Object.keys(KINDS).map((kind) => [count, kind])))(
  'over random trips of %i laptops, no edit is lost and none is undone (values: %s)',
  async (count, kind) => {
    const unique = kind === 'unique';
    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 60, size: 'max' }), async (steps) => {
        const computers = await benchAndLaptops(count);
        const [outbound, homebound] = [[], []];
        for (const [at, each] of steps.entries()) {
          const { action, who, place, value, devices, age, prefer, flips } = { ...each, ...KINDS[kind](each, at) };
          const actor = computers[who % computers.length];
          const [sent, arriving] = actor === computers[0] ? [outbound, homebound] : [homebound, outbound];
          if (action === 'edit') actor.edit(place, flips ? 1 - actor.records.gate.a : value);
          else if (action === 'export') sent.unshift(actor.exportKit(devices));
          else if (arriving[age]) await actor.importKit(arriving[age], prefer, unique);
        }
      }),
      { seed: 8, numRuns: 200 },
    );
  },
);
