import type { DeviceBoard } from '../entities/device-board';
import { assemblyOf } from './assemble';
import { componentOf, paramsOf } from './catalogue';
import { pinFault } from './checks/pin-rules';
import { checkResources } from './checks/resource-checks';
import type { Chip } from './chips';
import type { Design } from './design';
import { freeName, nameOf, type Params, type Part } from './part';
import { idOf } from './part-builder';
import { canEdit, requiredPins, wired, withParams } from './wiring';
import { defaultNameOf, withPartCompleted } from './esphome/completing';
import { withoutTaken } from './esphome/copying';
import { pathOfPin } from './esphome/esphome-component';
import { valueIn } from './esphome/field';
import { isExpanderPin } from './wires';

/**
 * The parts with one more, which gets a name, pins, an address and a channel that are free, and after it the hubs that
 * it needs. Ethernet takes the place of Wi-Fi.
 */
export function withPartAdded(
  design: Design,
  { origin: _origin, acknowledged: _acknowledged, ...given }: Part,
): Part[] {
  const { pins, esphome } = componentOf(given);
  const name = freeName(given.name ?? defaultNameOf(given.type), given.type, design.parts);
  const isGiven = (param: string) => param in given.params || valueIn(given.params, pathOfPin(param)) !== undefined;
  const wanted = Object.keys(pins).filter((param) => isGiven(param) || (!esphome && !pins[param]!.optional));
  const part = withoutTaken(design, { ...given, name });
  const placed = [...design.parts, wired(design, part, wanted)];
  const parts = withPartCompleted({ ...design, parts: placed }, design.parts.length);
  const clash = checkResources({ ...design, parts }).find(({ part: at, mend }) => mend && at === design.parts.length);
  const mended = clash?.mend?.apply() ?? parts;
  const hasEthernet = mended.slice(design.parts.length).some(({ type }) => type === 'ethernet');
  return hasEthernet ? mended.filter(({ type }) => type !== 'wifi') : mended;
}

/** Renames a part, and with it whatever refers to it: other parts, and its ids in the hand-written YAML. */
export function withPartRenamed(design: Design, index: number, name: string): Pick<Design, 'parts' | 'yaml'> {
  const renamed = design.parts[index]!;
  const ids = new Set(renamed.origin ? [] : idsOf(design, renamed));
  const withNewIds = (text: string) =>
    text.replace(/\bpart_\w+/g, (id) =>
      ids.has(id) && id.startsWith(idOf(renamed)) ? idOf({ ...renamed, name }) + id.slice(idOf(renamed).length) : id,
    );
  const parts = design.parts.map((before) => {
    const text = JSON.stringify(before.params);
    const part = withNewIds(text) === text ? before : { ...before, params: JSON.parse(withNewIds(text)) as Params };
    if (before === renamed) return { ...part, name };
    const references = Object.entries(componentOf(part).refers ?? {}).filter(
      ([param, type]) => type === renamed.type && part.params[param] === nameOf(renamed),
    );
    return references.reduce((changed, [param]) => withParams(changed, { [param]: name }), part);
  });
  return { parts, yaml: withNewIds(design.yaml) };
}

function idsOf(design: Design, part: Part): string[] {
  const { claims } = assemblyOf(design);
  return claims.filter((claim) => claim.part === part && claim.kind === 'entity').map(({ key }) => key);
}

export interface PinMove {
  part: number;
  param: string;
  from: number | undefined;
  /** Absent when the new board has no pin left that can do the job. */
  to: number | undefined;
}

/** The parts on another board. A pin stays where it is as good there as it was; the others get new ones. */
export function movedToBoard(design: Design, board: DeviceBoard, chip: Chip): { parts: Part[]; moves: PinMove[] } {
  const target = { ...design, board, chip };
  const plans = design.parts.map((part) => {
    const params = paramsOf(part, design.chip);
    const { pins } = componentOf(part);
    const wanted = Object.keys(pins).filter(
      (param) =>
        (params[param] === undefined
          ? requiredPins(part).includes(param) && !pins[param]!.isOpaque
          : !isExpanderPin(params[param])) && canEdit(design, part, param),
    );
    const isWorse = (param: string) => {
      const gpio = params[param] as number | undefined;
      if (gpio === undefined) return true;
      // A bus on the usual pins goes to those that the new board marks for it.
      if (param === 'sda' && chip.pinNames && gpio === design.chip.i2c.sda && gpio !== chip.i2c.sda) return true;
      const fault = pinFault(target, pins[param]!, params, gpio);
      return (
        fault !== undefined &&
        (fault.severity === 'error' || fault.rule !== pinFault(design, pins[param]!, params, gpio)?.rule)
      );
    };
    const movesBus = wanted.some((param) => pins[param]!.bus && isWorse(param));
    const moving = wanted.filter((param) => isWorse(param) || (movesBus && pins[param]!.bus));
    const kept = withParams(
      part,
      Object.fromEntries(wanted.map((param) => [param, moving.includes(param) ? undefined : params[param]])),
    );
    const bus = Object.keys(pins)
      .flatMap((param) => (pins[param]!.bus ? `${param} ${String(params[param])}` : []))
      .join();
    const isChoosy = moving.some((param) => ['analog', 'wake'].includes(pins[param]!.use));
    return { params, moving, kept, bus: movesBus ? bus : '', order: isChoosy ? 0 : movesBus ? 1 : 2 };
  });

  const parts = plans.map(({ kept }) => kept);
  // An I2C part without pins would seem to be on the usual ones, so it is left out until it has its own.
  const waiting = new Set(plans.filter(({ moving }) => moving.includes('sda')).map(({ kept }) => kept));
  const buses = new Map<string, Part>();
  for (const [index, { moving, kept, bus }] of [...plans.entries()].sort(([, a], [, b]) => a.order - b.order)) {
    if (moving.length === 0) continue;
    const neighbour = buses.get(bus);
    const shared = neighbour ? moving.filter((param) => componentOf(kept).pins[param]!.bus) : [];
    const joined = withParams(
      kept,
      Object.fromEntries(shared.map((param) => [param, neighbour && paramsOf(neighbour, chip)[param]])),
    );
    const others = parts.filter((part) => part !== kept && !waiting.has(part));
    parts[index] = wired(
      { ...target, parts: others },
      joined,
      moving.filter((param) => !shared.includes(param)),
      { ownBus: true },
    );
    if (bus) buses.set(bus, parts[index]);
  }

  const moves = plans.flatMap(({ params, moving }, part) =>
    moving.map((param) => ({ part, param, from: params[param], to: paramsOf(parts[part]!, chip)[param] }) as PinMove),
  );
  return { parts, moves: moves.filter(({ from, to }) => from !== to) };
}
