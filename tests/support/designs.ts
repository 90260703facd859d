import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { esphomeBoards } from '../../src/shared/definitions/boards/esphome-boards';
import { findBoard } from '../../src/shared/definitions/boards/find-board';
import { chips } from '../../src/shared/definitions/chips';
import { chipOfCore, designOf } from '../../src/shared/definitions/design';
import { deviceBoard } from '../../src/shared/entities/device-board';
import { deviceCore } from '../../src/shared/entities/device-core';
import { deviceDefinition } from '../../src/shared/entities/device-definition';

function starterRecords(entity) {
  const folder = join(import.meta.dirname, '../../workspace-data/records', entity.name);
  return readdirSync(folder).map((file) => entity.schema.parse(JSON.parse(readFileSync(join(folder, file), 'utf8'))));
}

export const cores = starterRecords(deviceCore);
export const boards = starterRecords(deviceBoard);

const found = (name) => findBoard(name, { boards, cores });

/** The starter board with this chip, or else ESPHome's standard one. */
export const boardFor = (family) =>
  boards.find(({ name }) => chipOfCore(found(name).core).family === family) ??
  found(esphomeBoards().find(({ chip, isStandard }) => isStandard && chip.family === family).id).board;

export function designFrom(definition) {
  const { board, core } = found(definition.board);
  return designOf(deviceDefinition.schema.parse(definition), board, core);
}

export const starterDesigns = starterRecords(deviceDefinition).map(designFrom);

export const part = (type, params = {}, name = undefined) => ({ type, ...(name && { name }), params });
export const network = () => [part('wifi', { ssid: 'bench', password: 'bench-password' }), part('mqtt')];

const ETHERNET = 'ethernet: {type: W5500, clk_pin: 10, mosi_pin: 11, miso_pin: 0, cs_pin: 5}';

/** A design that is on the network and has nothing else: by Ethernet where the chip has no Wi-Fi. */
export const networked = (chip, rest) =>
  chips[chip].wifi
    ? designWith(network(), { chip, ...rest })
    : designWith([part('mqtt')], { chip, yaml: ETHERNET, ...rest });

export const designWith = (components, { chip = 'ESP32', ...rest } = {}) =>
  designFrom({ name: 'test', board: boardFor(chip).name, config: { components }, ...rest });

export const identity = {
  name: 'unit7',
  broker: { host: '192.0.2.10', port: 1883, password: 'broker-password' },
  substitutions: {},
  modes: [],
};

const KEY = 'yAnz5TF+lXXJte14tji3zlMNq+hd2rYUIgJBgB3fBmk=';
const pressing = (current_hold_down) => ({ current_hold_down, current_hold_count_down: 1000, current_fail: 45 });

/** A device that uses every field. */
export const fullIdentity = {
  ...identity,
  otaPassword: 'ota-password',
  substitutions: { night_mode_start: '23:30:00', num_openings_to_press: '150', apn: 'em' },
  modes: [
    {
      name: 'summer',
      max_pressings_per_day: -1,
      keep_alives_per_day: 16,
      minimum_battery_level: 80,
      pressing_currents: [pressing(4), pressing(6.5)],
    },
    {
      name: 'low "sun"',
      max_pressings_per_day: 3,
      keep_alives_per_day: 4,
      minimum_battery_level: 20,
      pressing_currents: [],
    },
  ],
  wireguard: { address: '10.8.0.7', privateKey: KEY, peerEndpoint: '192.0.2.1', peerPort: 51820, peerPublicKey: KEY },
};
