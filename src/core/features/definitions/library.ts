import { checksLabel } from '@shared/definitions/checks/problem';
import { isDeepStrictEqual } from 'node:util';
import { findBoard, type BoardWithCore } from '@shared/definitions/boards/find-board';
import { checkDesign } from '@shared/definitions/checks/check-design';
import { CHIP_FAMILIES } from '@shared/definitions/chips';
import { chipOfCore, designOf, type Design } from '@shared/definitions/design';
import { deviceBoard, type DeviceBoard } from '@shared/entities/device-board';
import { deviceCore, type DeviceCore } from '@shared/entities/device-core';
import { deviceDefinition, type DeviceDefinition, type FolderLink } from '@shared/entities/device-definition';
import type { Fields } from '@shared/entities/entity';
import { deviceSdk } from '@shared/entities/device-sdk';
import { AppError, invalidFields } from '@shared/api/errors';
import type { ProfileStatus } from '@shared/profile/profile';
import type { FeatureContext } from '../../feature';
import type { Collection } from '../../store/collection';
import { SYSTEM, type Actor } from '../../store/record-source';
import { checkPorts } from './board-ports';
import type { Verdicts } from './esphome-verdicts';
import { derivedFields, withPartsWritten } from './derived-fields';
import { LinkedFiles, type ContentRow } from './linked-files';

/** A write that has this key comes from a folder, and gives the definition's link. JSON cannot hold it. */
export const FROM_FOLDER = Symbol('from folder');

/** Writes an edit of a linked definition into its files, and gives the definition as they then make it. */
export type WriteToFolder = (before: DeviceDefinition, after: DeviceDefinition) => Promise<DeviceDefinition>;

export type Library = Awaited<ReturnType<typeof openLibrary>>;

/** What a save adds to a definition on this board. Throws if it cannot be saved. */
export function prepareDefinition(
  fields: DeviceDefinition,
  board: DeviceBoard,
  core: DeviceCore,
  previous?: DeviceDefinition,
  isAsStored?: boolean,
): Partial<DeviceDefinition> {
  if (!core.sdks.includes(fields.sdk)) {
    throw invalidFields({ sdk: [`The core ${core.name} offers ${core.sdks.join(', ') || 'no SDK'}`] });
  }
  return chipOfCore(core) ? derivedFields(fields, designOf(fields, board, core), previous, isAsStored) : {};
}

/** The four collections, with the rules that hold between them. */
export async function openLibrary(context: FeatureContext, verdicts: Verdicts) {
  const { store, secrets, broker } = context.services;
  const linkedFiles = new LinkedFiles(await store.table<ContentRow>('definitions.files'), secrets);
  let writeToFolder: WriteToFolder | undefined;
  let profileStateOf: ((name: string) => ProfileStatus['state']) | undefined;

  const sdks = await context.collection(deviceSdk, {
    labels: ({ id }) => ({ id }),
    check({ before, after }, others) {
      if (after && others().some(({ name }) => name === after.name))
        throw invalidFields({ name: ['Another SDK has this name'] });
      if (before && before.name !== after?.name) refuseWhileOffered(before.name);
    },
  });

  const cores = await context.collection(deviceCore, {
    labels: (core) => ({ sdks: core.sdks }),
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

  const boards = await context.collection(deviceBoard, {
    prepare({ core, ports }, { patch, previous }) {
      // A board that was stored before, here or where a kit was made, stays as it is until its ports are edited.
      const isAsStored = previous
        ? previous.core === core && isDeepStrictEqual(previous.ports, ports)
        : 'created' in patch;
      const chip = cores.get(core) && chipOfCore(cores.require(core));
      if (chip && !isAsStored) checkPorts(ports, chip);
      return {};
    },
  });
  const unstored = (name: string) => findBoard(name, { boards: boards.all(), cores: cores.all() });
  /** A stored board, or one of ESPHome's. */
  function requireBoard(name: string): BoardWithCore {
    const listed = boards.get(name) ? undefined : unstored(name);
    return listed ?? { board: boards.require(name), core: cores.require(boards.require(name).core) };
  }
  const coreOf = (board: string) => requireBoard(board).core;
  function designFor(definition: DeviceDefinition): Design {
    const { board, core } = requireBoard(definition.board);
    return designOf(linkedFiles.filled(definition), board, core);
  }

  let keeping: Promise<unknown> = Promise.resolve();
  /** Stores one of ESPHome's boards, so that it travels in kits and can be edited. One at a time, as two saves may want it. */
  function keepBoard({ board, core }: BoardWithCore, actor: Actor): Promise<unknown> {
    const keep = async () => {
      if (boards.get(board.name)) return;
      for (const name of core.sdks)
        if (!sdks.all().some((sdk) => sdk.name === name)) await sdks.create({ name }, actor);
      if (!cores.get(core.name)) await cores.create(core, actor);
      await boards.create(board, actor);
    };
    return (keeping = keeping.then(keep, keep));
  }

  let checked = new WeakMap<DeviceDefinition, { design?: Design; errors: number }>();
  for (const collection of [cores, boards]) context.onDispose(collection.onChange(() => (checked = new WeakMap())));

  function ownChecks(definition: DeviceDefinition) {
    if (!checked.has(definition)) {
      const design = boards.get(definition.board) && chipOfCore(coreOf(definition.board)) && designFor(definition);
      const errors = design ? checkDesign(design).filter(({ severity }) => severity === 'error').length : 1;
      checked.set(definition, { design, errors });
    }
    return checked.get(definition)!;
  }

  /** ESPHome is asked only about a definition that passes our own checks. */
  function esphomeErrors(definition: DeviceDefinition): number | undefined {
    const { design, errors } = ownChecks(definition);
    return design && errors === 0 ? verdicts.errorsIn(design) : undefined;
  }

  /** A linked one goes by its profile, which ESPHome is asked for anyway. */
  const stateOf = ({ name }: DeviceDefinition) => (definitions.get(name) ? profileStateOf?.(name) : undefined);
  const checks = {
    errors: (definition: DeviceDefinition): number =>
      definition.linked
        ? Number(stateOf(definition) === 'refused')
        : ownChecks(definition).errors + (esphomeErrors(definition) ?? 0),
    checkedByEsphome: (definition: DeviceDefinition): boolean =>
      definition.linked ? stateOf(definition) === 'ready' : esphomeErrors(definition) !== undefined,
  };

  const definitions: Collection<DeviceDefinition> = await context.collection(deviceDefinition, {
    async prepare(given, { patch, previous }) {
      // An unknown board is reported by the check of references, which comes later.
      if (!boards.get(given.board) && !unstored(given.board)) return {};
      const { board, core } = requireBoard(given.board);
      let fields = { ...given, board: board.name };
      if (FROM_FOLDER in patch) fields = { ...fields, linked: patch[FROM_FOLDER] as FolderLink };
      else {
        const before = previous && linkedFiles.filled(previous);
        fields = linkedFiles.filled(fields);
        fields = { ...fields, ...prepareDefinition(fields, board, core, before, !previous && 'created' in patch) };
        if (fields.config?.imported?.keepsIdentity)
          fields = withPartsWritten(fields, designFor(fields), { ...broker.boardAddress, tls: broker.boardTls });
        if (before?.linked) fields = await writeToFolder!(before, fields);
      }
      await keepBoard(requireBoard(fields.board), SYSTEM);
      return Object.fromEntries(Object.entries(fields).filter(([name, value]) => value !== (given as Fields)[name]));
    },
    fill: (definition, purpose) => linkedFiles.filled(definition, { onlyText: purpose === 'open' }),
    computed: checks,
    labels: (definition) => ({
      problems: checksLabel(checks.errors(definition), checks.checkedByEsphome(definition)),
      start: definition.yaml ? definition.yaml.slice(0, 5) : 'Not defined',
    }),
  });

  return {
    sdks,
    cores,
    boards,
    definitions,
    checks,
    coreOf,
    requireBoard,
    keepBoard,
    linkedFiles,
    /** For the profiles, which are made from this. */
    findProfileStatesIn: (find: typeof profileStateOf) => void (profileStateOf = find),
    /** For the folders, which start later. */
    writeLinkedWith: (write: WriteToFolder) => void (writeToFolder = write),
    designFor,
    designNamed: (name: string) => designFor(definitions.require(name)),
  };
}
