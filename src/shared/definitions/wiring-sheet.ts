import { isPinList } from './boards/plain-board';
import { componentOf, paramsOf } from './catalogue';
import { checkDesign } from './checks/check-design';
import { pinUses, type PinUse } from './checks/pin-uses';
import { ESP8266_RTC_PIN, isEsp8266 } from './chips';
import { gpioOf, pinLabel, portOf, type Design } from './design';
import { Places } from './import/places';
import { assemblyOf } from './assemble';
import { BUSES } from './esphome/buses';
import { expanderUses } from './expanders';
import { nameOf, type Part } from './part';
import type { DeviceBoard, Port } from '../entities/device-board';

/** An ESP8266's timer wakes it by pulling its reset low. */
const WAKE_WIRE: PinUse = { gpio: ESP8266_RTC_PIN, param: '', owner: 'RST, to wake from deep sleep' };

export interface Wiring {
  name: string;
  board: DeviceBoard;
  /** What goes to each of the board's ports, in their order. */
  labels: string[];
  pins: string[][];
  problems: { part: string; message: string }[];
  parts: (string | number)[][];
}

/** What someone with a soldering iron needs. It holds no secret and no code. */
export function wiringOf(design: Design): Wiring {
  const sleeps =
    design.parts.some(({ type }) => type === 'deep_sleep') || new Places(design).at('deep_sleep').length > 0;
  const wakeWire = sleeps && isEsp8266(design.chip) ? [WAKE_WIRE] : [];
  const uses = [...pinUses(design), ...wakeWire].sort((a, b) => a.gpio - b.gpio);
  const problems = checkDesign(design).filter(
    ({ part, param }) => part !== undefined && param && param in componentOf(design.parts[part]!).pins,
  );
  const addressOf = (part?: Part) =>
    assemblyOf(design)
      .claims.find((claim) => claim.part === part && claim.kind === 'i2c address')
      ?.key.split(' ')[1];
  const isPhysical = (part: Part, { esphome, category, pins } = componentOf(part)) =>
    esphome
      ? addressOf(part) ||
        (Object.keys(pins).length > 0 && !BUSES.some(({ section }) => esphome.type.split('.')[0] === section))
      : category !== 'Network and power';
  const physical = design.parts.filter((part) => isPhysical(part));
  const kinds = [...new Map(physical.map((part) => [part.type, componentOf(part)])).values()];
  const labelOf = (port: Port) =>
    wakeWire.length > 0 && /^(RST|RESET)$/i.test(port.name)
      ? pinLabel(design, ESP8266_RTC_PIN)
      : uses
          .filter(({ gpio }) => gpio === gpioOf(port))
          .map(({ owner }) => owner)
          .join(', ');

  const isList = isPinList(design.board);
  const pinRows = uses.map(({ gpio, owner, part }) => {
    const port = portOf(design.board, gpio);
    const address =
      !part?.origin && addressOf(part) && uses.some((use) => use.gpio === gpio && use.bus)
        ? `I2C address ${addressOf(part)}`
        : '';
    const place = isList ? port?.name : port && `${port.side} ${port.number}`;
    return [pinLabel(design, gpio), place ?? 'not on the board', owner, address];
  });
  const expanderRows = expanderUses(design).flatMap(({ part, param, pin, expander }) =>
    expander
      ? [[`P${pin.number} of ${nameOf(expander)}`, '', `${nameOf(part)} (${componentOf(part).pins[param]!.label})`, '']]
      : [],
  );
  const partRows = kinds.map((component) => {
    const parts = physical.filter(({ type }) => type === component.type);
    // The outputs of a PCA9685 are parts of their own, but one chip.
    const chipOf = (part: (typeof parts)[number]) =>
      ['sda', 'address'].map((name) => paramsOf(part, design.chip)[name]).join();
    const quantity = component.type === 'pca9685' ? new Set(parts.map(chipOf)).size : parts.length;
    return [quantity, component.label, parts.map(nameOf).join(', '), component.supply ?? ''];
  });

  return {
    name: design.name,
    board: design.board,
    labels: design.board.ports.map(labelOf),
    pins: [...pinRows, ...expanderRows],
    problems: problems.map(({ part, message }) => ({ part: nameOf(design.parts[part!]!), message })),
    parts: [[1, design.board.name, '', 'USB'], ...partRows],
  };
}
