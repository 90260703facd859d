import { Table } from '@mantine/core';
import { isPinList } from '@shared/devices/boards/plain-board';
import { componentOf, paramsOf } from '@shared/devices/catalogue';
import { checkDesign } from '@shared/devices/checks/check-design';
import { pinUses, type PinUse } from '@shared/devices/checks/pin-uses';
import { ESP8266_RTC_PIN, isEsp8266 } from '@shared/devices/chips';
import { gpioOf, pinLabel, portOf, type Design } from '@shared/devices/design';
import { Places } from '@shared/devices/import/places';
import { assemblyOf } from '@shared/devices/assemble';
import { BUSES } from '@shared/devices/esphome/buses';
import { expanderUses } from '@shared/devices/expanders';
import { nameOf, type Part } from '@shared/devices/part';
import type { Port } from '@shared/entities/device-board';
import { formatDate } from '../../../ui/format';
import { PinoutDiagram } from './pinout-diagram';
import classes from './sheet.module.css';

/** An ESP8266's timer wakes it by pulling its reset low. */
const WAKE_WIRE: PinUse = { gpio: ESP8266_RTC_PIN, param: '', owner: 'RST, to wake from deep sleep' };

/** What someone with a soldering iron needs. It holds no secret. */
export function WiringSheet({ design, date }: { design: Design; date: number }) {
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

  return (
    <article className={classes.sheet}>
      <h2>{design.name}</h2>
      <p>
        {design.board.name} · {formatDate(date)}
      </p>
      <PinoutDiagram board={design.board} labelOf={labelOf} />
      {isList && (
        <p>
          <b>Where the pins sit on this board is not known.</b> They are listed by GPIO number, and some may not be
          brought out. Find each by its printed name, or in the maker's pinout.
        </p>
      )}
      <h3>Pins</h3>
      <Table
        fz="xs"
        verticalSpacing={3}
        data={{
          head: ['Pin', isList ? 'Name on the board' : 'Place from the top', 'Goes to', 'Note'],
          body: [...pinRows, ...expanderRows],
        }}
      />
      {problems.map(({ part, message }, at) => (
        <p key={at}>
          <b>{nameOf(design.parts[part!]!)}:</b> {message}
        </p>
      ))}
      <h3>Parts</h3>
      <Table
        fz="xs"
        verticalSpacing={3}
        data={{
          head: ['Quantity', 'Part', 'Names', 'Usual supply'],
          body: [[1, design.board.name, '', 'USB'], ...partRows],
        }}
      />
      <p>
        Join every ground. No pin of the board takes more than 3.3 V. Check each supply against the module that you
        have.
      </p>
    </article>
  );
}
