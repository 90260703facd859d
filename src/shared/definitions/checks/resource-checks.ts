import { z } from 'zod';
import { assemblyOf } from '../assemble';
import type { Claim } from '../assembly';
import { componentOf, paramsOf } from '../catalogue';
import { freeUarts, type Design } from '../design';
import { freeName, nameOf, slugOf, type Part } from '../part';
import { wired, withParams } from '../wiring';
import type { Problem } from './problem';
import { hexAddress } from '../param-kinds';
import { groupOf, keyIn } from '../esphome/field';

type Finding = Omit<Problem, 'part' | 'severity'> & { about: Part };

const without = (design: Design, part: Part): Design => ({
  ...design,
  parts: design.parts.filter((other) => other !== part),
});

const replacing = (design: Design, part: Part, label: string, change: () => Part) => ({
  label,
  apply: () => design.parts.map((other) => (other === part ? change() : other)),
});

/** What the parts want of the chip and of each other: buses, addresses, channels and names. */
export function checkResources(design: Design): Problem[] {
  const { claims } = assemblyOf(design);
  const ofKind = (kind: Claim['kind']) => claims.filter((claim) => claim.kind === kind);
  const { chip } = design;
  const findings: Finding[] = [
    ...beyond(ofKind('i2c bus'), chip.i2c.buses).map((about) => ({
      about,
      rule: 'too-many-i2c-buses',
      message: `An ${chip.family} has ${chip.i2c.buses === 1 ? 'one I2C bus' : `${chip.i2c.buses} I2C buses`}, and this part's pins would make another.`,
      mend: replacing(design, about, 'Join the first bus', () => wired(without(design, about), about, ['sda', 'scl'])),
    })),
    ...beyond(ofKind('uart'), freeUarts(design)).map((about) => ({
      about,
      rule: 'too-many-uarts',
      message: `Every UART is taken: this ${chip.family} has ${freeUarts(design)} for parts, beside its log.`,
    })),
    ...beyond(ofKind('rmt channel'), chip.rmt?.channels ?? 0).map((about) => ({
      about,
      rule: 'too-many-rmt-channels',
      message: `An ${chip.family} has ${chip.rmt?.channels} RMT channels for LED strips and infrared, and they are taken.`,
    })),
    ...ofKind('pwm channel')
      .filter(({ key }) => Number(key) >= (chip.ledcChannels ?? 0))
      .map(({ part }) => ({
        about: part,
        rule: 'too-many-pwm-channels',
        message: `An ${chip.family} has ${chip.ledcChannels} PWM channels, in pairs of one frequency, and none is left. A PCA9685 adds 16.`,
      })),
    ...addressClashes(design, ofKind('i2c address'), new Set(ofKind('i2c bus').map(({ key }) => key)).size),
    ...channelClashes(design, ofKind('channel')),
    ...modbusAddressClashes(ofKind('modbus address')),
    ...modbusClashes(design, ofKind('uart')),
    ...serialClashes(ofKind('uart')),
    ...nameClashes(design, ofKind('entity')),
  ];
  // Imported entries are built by their file, so what they would claim here is only a guess.
  return findings
    .filter(({ about, rule }) => !about.origin || rule === 'duplicate-name')
    .map(({ about, ...finding }) => ({ ...finding, severity: 'error', part: design.parts.indexOf(about) }));
}

/** The parts that come after the first `limit` different things are taken. */
function beyond(claims: Claim[], limit: number): Part[] {
  const keys = [...new Set(claims.map(({ key }) => key))];
  return claims.filter(({ key }) => keys.indexOf(key) >= limit).map(({ part }) => part);
}

/** Each claim whose key an earlier part has, with that earlier claim. */
function repeats(claims: Claim[]): [Claim, Claim][] {
  const first = new Map<string, Claim>();
  return claims.flatMap((claim) => {
    const earlier = first.get(claim.key);
    if (!earlier) first.set(claim.key, claim);
    return earlier && earlier.part !== claim.part ? [[claim, earlier]] : [];
  });
}

/** What a setting can be, where that is few things. */
function choicesOf(part: Part, key: string): unknown[] {
  const component = componentOf(part);
  const own = component.esphome ? undefined : z.toJSONSchema(component.settings.shape[key]);
  const field = component.esphome && keyIn(groupOf(component.field, part.params), key);
  const [least = 0, most = -1] = own ? [own.minimum, own.maximum] : [field?.min, field?.max];
  const options =
    own?.enum ?? field?.options?.map((option) => (key === 'address' ? hexAddress(Number(option)) : option));
  return (
    options ?? (key === 'address' ? [] : Array.from({ length: Math.min(most - least + 1, 512) }, (_, at) => least + at))
  );
}

const modbusAddressClashes = (claims: Claim[]): Finding[] =>
  repeats(claims).map(([{ part, key }, earlier]) => ({
    about: part,
    rule: 'modbus-address',
    param: 'address',
    message: `${nameOf(earlier.part)} has the address ${key.split(' ')[1]} on the same Modbus.`,
  }));

/** For ESPHome's parts. Ours are told apart by their own settings. */
const serialClashes = (claims: Claim[]): Finding[] =>
  repeats(claims)
    .filter(
      ([claim, earlier]) =>
        claim.sharedAs !== earlier.sharedAs && [claim, earlier].some(({ part }) => componentOf(part).esphome),
    )
    .map(([{ part }, earlier]) => ({
      about: part,
      rule: 'modbus-settings',
      message: `It shares a bus with ${nameOf(earlier.part)}, so it needs the same baud rate, parity and stop bits.`,
    }));

function addressClashes(design: Design, claims: Claim[], buses: number): Finding[] {
  const clashes = repeats(claims).filter(([claim, earlier]) => !claim.sharedAs || claim.sharedAs !== earlier.sharedAs);
  return clashes.map(([{ part, key }, earlier]) => {
    const [bus, address] = key.split(' ');
    const free = choicesOf(part, 'address').find((option) => !claims.some((claim) => claim.key === `${bus} ${option}`));
    const ownBus = () => wired(without(design, part), part, ['sda', 'scl'], { ownBus: true });
    const why = part.type === earlier.part.type && earlier.sharedAs ? ', at another frequency' : '';
    return {
      about: part,
      rule: 'i2c-address',
      param: 'address',
      message: `${nameOf(earlier.part)} has the address ${address} on the same I2C bus${why}.`,
      mend: free
        ? replacing(design, part, `Use ${free}`, () => withParams(part, { address: free }))
        : buses < design.chip.i2c.buses && componentOf(part).pins.sda
          ? replacing(design, part, 'Move to a second bus', ownBus)
          : undefined,
    };
  });
}

function channelClashes(design: Design, claims: Claim[]): Finding[] {
  return repeats(claims).map(([{ part, key }, earlier]) => {
    const [chip, channel] = key.split(' ');
    const free = choicesOf(part, 'channel').find(
      (option) => !claims.some((claim) => claim.key === `${chip} ${option}`),
    );
    return {
      about: part,
      rule: part.type === 'pca9685' ? 'pca9685-channel' : 'channel',
      param: 'channel',
      message: `${nameOf(earlier.part)} has channel ${channel} of the same ${part.type === 'pca9685' ? 'PCA9685' : 'chip'}.`,
      mend:
        free === undefined
          ? undefined
          : replacing(design, part, `Use channel ${free}`, () => withParams(part, { channel: free })),
    };
  });
}

function modbusClashes(design: Design, claims: Claim[]): Finding[] {
  return repeats(claims.filter(({ part }) => part.type === 'modbus_load_cell' && !part.origin)).flatMap(
    ([{ part }, earlier]) => {
      const [own, first] = [paramsOf(part, design.chip), paramsOf(earlier.part, design.chip)];
      const shared = ['baud_rate', 'stop_bits', ...(own.address === first.address ? ['update_interval'] : [])];
      const differing = shared.filter((name) => own[name] !== first[name]);
      if (differing.length === 0) return [];
      const copy = () => withParams(part, Object.fromEntries(differing.map((name) => [name, first[name]])));
      return {
        about: part,
        rule: 'modbus-settings',
        message: `It shares a bus with ${nameOf(earlier.part)}, so it needs the same ${differing.join(' and ').replaceAll('_', ' ')}.`,
        mend: replacing(design, part, 'Copy the settings', copy),
      };
    },
  );
}

function nameClashes(design: Design, entities: Claim[]): Finding[] {
  const ownNames = design.parts.map((part): Claim => ({ part, kind: 'entity', key: `part_${slugOf(part)}` }));
  const rivals = new Map(
    repeats([...ownNames, ...entities.filter(({ part }) => !part.origin)]).map(([{ part }, earlier]) => [
      part,
      earlier.part,
    ]),
  );
  return [...rivals].map(([part, rival]) => {
    const name = freeName(`${nameOf(part).replace(/ \d+$/, '')} 2`, part.type, design.parts);
    return {
      about: part,
      rule: 'duplicate-name',
      message:
        nameOf(part) === nameOf(rival)
          ? `Another part is also named "${nameOf(part)}".`
          : `Its topics would clash with those of "${nameOf(rival)}": only a to z and digits tell names apart.`,
      mend: replacing(design, part, `Rename to "${name}"`, () => ({ ...part, name })),
    };
  });
}
