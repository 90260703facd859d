import { isChecking, summaryOf, type CheckRun } from '@shared/checks/check';
import { AppError } from '@shared/api/errors';
import type { FeatureContext } from '../../feature';
import type { Actor } from '../../store/record-source';
import type { Definitions } from '../definitions';
import type { DevicesFeature } from '../devices';
import type { Twins } from '../twins';
import { BoardChecks } from './on-board';
import { checkOnTwin } from './on-twin';
import { newRun, startRun, type StartedRun } from './started-run';

export type Checks = ReturnType<typeof startChecks>;

/** How a run on a board ended. */
export interface BoardRun extends Pick<CheckRun, 'state' | 'simulated'> {
  user: string;
  summary: string;
  /** None failed, and the operator passed over none. */
  passedAll: boolean;
}

type BoardRunListener = (device: string, ended: Promise<BoardRun>) => void;

/** Runs the checks that a definition carries: on a twin, or on a real board with an operator's help. */
export function startChecks(
  context: FeatureContext,
  others: { definitions: Definitions; devices: DevicesFeature; twins: Twins },
) {
  const { definitions, devices, twins } = others;
  const { events } = context.services;
  /** The latest run of each definition, and of each device by its uid. */
  const onTwins = new Map<string, StartedRun>();
  const onBoards = new Map<string, StartedRun & { board: BoardChecks }>();
  const checksOf = (definition: string) => (definition && definitions.definitions.require(definition).checks) || [];
  const hasBoardChecks = (name: string) =>
    checksOf(devices.devices.require(name).deviceDefinition).some(({ twinOnly }) => !twinOnly);
  const boardRunListeners = new Set<BoardRunListener>();

  async function cancel(started?: StartedRun): Promise<CheckRun | null> {
    started?.cancel();
    return (await started?.ended) ?? null;
  }
  context.onDispose(() => Promise.all([...onTwins.values(), ...onBoards.values()].map(cancel)));
  context.onDispose(
    definitions.definitions.onChange(({ kind, item }) => {
      if (kind !== 'delete') return;
      onTwins.get(item.name)?.cancel();
      onTwins.delete(item.name);
    }),
  );

  context.onDispose(
    devices.devices.onChange(({ kind, item }) => {
      if (kind !== 'delete') return;
      onBoards.get(item.uid!)?.cancel();
      onBoards.delete(item.uid!);
    }),
  );

  /** Joins the run that is under way, if there is one. */
  async function runOnTwin(definition: string, actor: Actor, onLine: (line: string) => void = () => {}) {
    if (checksOf(definition).length === 0)
      throw new AppError(409, 'no_checks', `${definition} has no checks. Add some in its editor.`);
    await twins.requireTools();
    const earlier = onTwins.get(definition);
    if (earlier && isChecking(earlier.run)) return earlier;
    const run = newRun(definitions.definitions.require(definition), true);
    const started = startRun(run, (signal) => checkOnTwin(run, others, { signal, onLine }));
    onTwins.set(definition, started);
    events.record(`checks/run/${definition}`, actor, { simulated: true });
    return started;
  }

  /** Replaces the device's earlier run. Nothing if its definition has no check for a real board. */
  function runOnBoard(name: string, { user }: Actor, onQuestion?: (question?: string) => void): StartedRun | undefined {
    const { deviceDefinition, uid = name } = devices.devices.require(name);
    const checks = checksOf(deviceDefinition);
    onBoards.get(uid)?.cancel();
    onBoards.delete(uid);
    if (!hasBoardChecks(name)) return undefined;
    const run = newRun(definitions.definitions.require(deviceDefinition), devices.stateOf(name).simulated);
    const board = new BoardChecks(run, devices.link, { name, subsystems: devices.subsystemsOf(name) }, onQuestion);
    const started = { ...startRun(run, (signal) => board.start(checks, signal)), board };
    onBoards.set(uid, started);
    const ended = started.ended.then(({ state, simulated }) => {
      const passedAll = checks.every(({ twinOnly }, at) => twinOnly || run.checks[at]!.state === 'passed');
      return { state, simulated, user, passedAll, summary: summaryOf(run) };
    });
    for (const listener of boardRunListeners) listener(name, ended);
    return started;
  }

  context.route(
    'GET devicedefinitions/:name/checks',
    ({ param }) => onTwins.get(definitions.definitions.require(param('name')).name)?.run ?? null,
  );
  context.route(
    'POST devicedefinitions/:name/checks',
    async ({ param, actor }) => (await runOnTwin(param('name'), actor)).run,
  );
  context.route('POST devicedefinitions/:name/checks/cancel', ({ param }) => cancel(onTwins.get(param('name'))));
  context.route(
    'GET devices/:id/checks',
    ({ param }) => onBoards.get(devices.devices.require(param('id')).uid!)?.run ?? null,
  );
  context.route('POST devices/:id/checks/answer', ({ param, body }) => {
    const started = onBoards.get(devices.names.uidOf(param('id')));
    if (!started?.board.answer(body.answer)) throw new AppError(409, 'no_question', 'Nothing is being asked.');
    return started.run;
  });

  /** Hears of each run on a board as it starts. */
  function onBoardRun(listener: BoardRunListener) {
    boardRunListeners.add(listener);
    return () => boardRunListeners.delete(listener);
  }

  return { runOnTwin, runOnBoard, hasBoardChecks, onBoardRun };
}
