import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { lastCrashIn, MOST_ADDRESSES } from '@shared/firmware/crash';
import { healthFromSensors, readHealth } from '@shared/devices/health';

const RUNS = { seed: 18, numRuns: 200 };
const read = (log) => lastCrashIn(log.split('\n'));
const addressesIn = (log) => read(log)?.addresses.map(({ address, isGuess }) => (isGuess ? `${address}?` : address));

describe('the last crash of a log', () => {
  test('an Xtensa panic gives its program counter, its backtrace and its ELF, but no stack pointer', () => {
    const log = `Guru Meditation Error: Core  1 panic'ed (StoreProhibited). Exception was unhandled.
PC      : 0x400d1111  PS      : 0x00060330  A0      : 0x800d2222  A1      : 0x3ffb1f00
LBEG    : 0x40001234  LEND    : 0x40001240

Backtrace: 0x400d110e:0x3ffb1f00 0x400d2222:0x3ffb1f20 |<-CORRUPTED

ELF file SHA256: 0a1b2c3d4
Rebooting...`;
    expect(addressesIn(log)).toEqual(['0x400d1111', '0x400d110e', '0x400d2222']);
    expect(read(log).elf).toBe('0a1b2c3d4');
  });

  test('on RISC-V and the ESP8266, what lay on the stack is a guess', () => {
    const riscv = `MEPC    : 0x42001000  RA      : 0x42002000  SP      : 0x3fc90000
Stack memory:
3fc90000: 0x00000000 0x42003000 0x3fc90040 0x42002000`;
    expect(addressesIn(riscv)).toEqual(['0x42001000', '0x42002000', '0x42003000?']);
    const esp8266 = `Exception (29):
epc1=0x40201000 epc2=0x00000000 excvaddr=0x00000000
>>>stack>>>
3ffffdf0:  feefeffe 40202000 3ffe8000 00000000 <`;
    expect(addressesIn(esp8266)).toEqual(['0x40201000', '0x40202000?']);
  });

  test('a dump of memory that follows no crash is none', () => {
    expect(read('3ffffdf0:  feefeffe 40202000 3ffe8000 00000000')).toBeUndefined();
  });

  test('of a boot loop, in colour and among other lines, only the last turn counts', () => {
    const address = fc.integer({ min: 0x40000000, max: 0x4fffffff }).map((each) => `0x${each.toString(16)}`);
    const chatter = fc.array(fc.stringMatching(/^\[[DIW]\]\[[a-z]{1,8}:\d{1,3}\]: [a-z ]{0,30}$/), { maxLength: 30 });
    const turn = fc.tuple(chatter, fc.uniqueArray(address, { minLength: 1, maxLength: 30 }));
    fc.assert(
      fc.property(fc.array(turn, { minLength: 1, maxLength: 4 }), chatter, (turns, after) => {
        const lines = turns.flatMap(([before, addresses]) => [
          ...before,
          `\x1b[1;31mBacktrace:${addresses.map((each) => ` ${each}:0x3ffb0000`).join('')}\x1b[0m\r`,
        ]);
        expect(addressesIn([...lines, ...after].join('\n'))).toEqual(turns.at(-1)[1]);
      }),
      RUNS,
    );
  });

  test('any text gives a bounded list of plain addresses, since they go on a command line', () => {
    const piece = fc.oneof(
      fc.string(),
      fc.constantFrom('Backtrace:', 'PC: ', '3ffffdf0: ', ' 0x4', ' --help', '\n'),
      fc.stringMatching(/^ 0x4[0-9a-f]{7}$/),
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 400, size: 'max' }), (pieces) => {
        const found = read(pieces.join(''))?.addresses ?? [];
        expect(found.length).toBeLessThanOrEqual(MOST_ADDRESSES);
        for (const { address } of found) expect(address).toMatch(/^0x[0-9a-f]{8}$/);
      }),
      RUNS,
    );
  });
});

describe('health', () => {
  const AT = 1_800_000_000_000;
  const fromSensors = (sensors) =>
    healthFromSensors(
      sensors.map(([name, unit]) => ({
        name,
        monitors: [{ endpoint: name, reading: { kind: unit ? 'number' : 'text', unit } }],
      })),
      (endpoint) => ({ text: sensors.find(([name]) => name === endpoint)[2], at: AT }),
    );

  test("is read from the sensors of a user's own firmware, and not from their look-alikes", () => {
    const sensors = [
      ['Tag RSSI', 'dBm', '-90'],
      ['WiFi Signal Percent', '%', '80'],
      ['wifi_signal_db', 'dBm', '-61'],
      ['Uptime', 'h', '1.5'],
      ['Free PSRAM', 'B', '4000000'],
      ['Heap Free', 'kB', '100'],
      ['Reset Reason', undefined, 'Brownout'],
    ];
    expect(fromSensors(sensors)).toEqual({
      signal: -61,
      startedAt: AT - 5_400_000,
      freeMemory: 102_400,
      resetReason: 'Brownout',
    });
  });

  test('takes only finite numbers and short text from whatever a device reports', () => {
    const report = fc.dictionary(fc.constantFrom('uptime', 'signal', 'freeMemory', 'resetReason'), fc.jsonValue());
    fc.assert(
      fc.property(fc.oneof(report, fc.jsonValue()), (sent) => {
        const { resetReason = '', ...numbers } = readHealth(sent, AT);
        expect(resetReason.length).toBeLessThanOrEqual(100);
        expect(Object.values(numbers).filter((each) => each !== undefined && !Number.isFinite(each))).toEqual([]);
      }),
      RUNS,
    );
  });
});
