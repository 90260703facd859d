import { checkDesign } from '@shared/devices/checks/check-design';
import { CHIP_FAMILIES } from '@shared/devices/configuration';
import { chipOfCore, designOf, type Design } from '@shared/devices/design';
import { deviceBoard, type DeviceBoard } from '@shared/entities/device-board';
import { deviceCore, type DeviceCore } from '@shared/entities/device-core';
import { deviceDefinition, type DeviceDefinition } from '@shared/entities/device-definition';
import { deviceSdk } from '@shared/entities/device-sdk';
import { AppError, invalidFields } from '@shared/errors';
import type { FeatureContext } from '../../feature';
import { settled } from './settling';

export type Library = Awaited<ReturnType<typeof openLibrary>>;

/** What a save adds to a definition on this board. Throws if it cannot be saved. */
export function prepareDefinition(
  fields: DeviceDefinition,
  board: DeviceBoard,
  core: DeviceCore,
  previous?: DeviceDefinition,
): Partial<DeviceDefinition> {
  if (!core.sdks.includes(fields.sdk)) {
    throw invalidFields({ sdk: [`The core ${core.name} offers ${core.sdks.join(', ') || 'no SDK'}`] });
  }
  return chipOfCore(core) ? settled(fields, designOf(fields, board, core), previous) : {};
}

/** The four collections, with the rules that hold between them. */
export async function openLibrary(context: FeatureContext) {
  const sdks = await context.collection(deviceSdk, {
    check({ before, after }, others) {
      if (after && others().some(({ name }) => name === after.name))
        throw invalidFields({ name: ['Another SDK has this name'] });
      if (before && before.name !== after?.name) refuseWhileOffered(before.name);
    },
  });

  const cores = await context.collection(deviceCore, {
    check({ after }) {
      const unknown = after?.sdks.find((name) => !sdks.all().some((sdk) => sdk.name === name));
      if (unknown !== undefined) throw invalidFields({ sdks: [`There is no SDK "${unknown}"`] });
      if (after?.config.chip && !chipOfCore(after))
        throw invalidFields({ 'config.chip': [`Must be one of ${CHIP_FAMILIES.join(', ')}`] });
    },
  });

  function refuseWhileOffered(sdk: string): void {
    const core = cores.all().find((candidate) => candidate.sdks.includes(sdk));
    if (core)
      throw new AppError(
        409,
        'in_use',
        `The core "${core.name}" offers the SDK "${sdk}". Take it off that core first.`,
      );
  }

  const boards = await context.collection(deviceBoard);
  const coreOf = (board: string) => cores.require(boards.require(board).core);
  const designFor = (definition: DeviceDefinition): Design =>
    designOf(definition, boards.require(definition.board), coreOf(definition.board));

  let errorCounts = new WeakMap<DeviceDefinition, number>();
  for (const collection of [cores, boards]) context.onDispose(collection.onChange(() => (errorCounts = new WeakMap())));

  function errorCount(definition: DeviceDefinition): number {
    if (!errorCounts.has(definition)) {
      const canCheck = boards.get(definition.board) && chipOfCore(coreOf(definition.board));
      const errors = canCheck
        ? checkDesign(designFor(definition)).filter(({ severity }) => severity === 'error').length
        : 1;
      errorCounts.set(definition, errors);
    }
    return errorCounts.get(definition)!;
  }

  const definitions = await context.collection(deviceDefinition, {
    prepare(fields, { previous }) {
      // An unknown board is reported by the check of references, which comes later.
      if (!boards.get(fields.board)) return {};
      return prepareDefinition(fields, boards.require(fields.board), coreOf(fields.board), previous);
    },
    computed: { errors: errorCount },
  });

  return {
    sdks,
    cores,
    boards,
    definitions,
    coreOf,
    designFor,
    designNamed: (name: string) => designFor(definitions.require(name)),
  };
}
