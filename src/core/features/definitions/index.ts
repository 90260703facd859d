import type { Configuration, DeviceIdentity } from '@shared/devices/configuration';
import { designOf } from '@shared/devices/design';
import { generate, subsystemsOf } from '@shared/devices/generate';
import type { Subsystem } from '@shared/devices/subsystem';
import { deviceBoard } from '@shared/entities/device-board';
import { deviceCore } from '@shared/entities/device-core';
import { deviceDefinition } from '@shared/entities/device-definition';
import { deviceSdk } from '@shared/entities/device-sdk';
import type { FeatureContext } from '../../feature';

export async function startDefinitions(context: FeatureContext) {
  const sdks = await context.collection(deviceSdk);
  const cores = await context.collection(deviceCore);
  const boards = await context.collection(deviceBoard);
  const definitions = await context.collection(deviceDefinition);
  for (const collection of [sdks, cores, boards, definitions]) context.serve(collection);

  function designNamed(name: string) {
    const definition = definitions.require(name);
    const board = boards.require(definition.board);
    return designOf(definition, board, cores.require(board.core));
  }

  return {
    definitions,
    boards,
    subsystemsOf: (name: string): Subsystem[] => subsystemsOf(designNamed(name)),
    configurationOf: (name: string, identity: DeviceIdentity): Configuration => generate(designNamed(name), identity),
  };
}

export type Definitions = Awaited<ReturnType<typeof startDefinitions>>;
