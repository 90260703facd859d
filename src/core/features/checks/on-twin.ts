import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { Aedes } from 'aedes';
import { payloadOfStep, type Check, type CheckResult, type CheckRun } from '@shared/checks/check';
import { previewIdentity } from '@shared/definitions/assemble';
import { pause } from '@shared/waiting';
import { endpointUnder, topicOf } from '@shared/links/mqtt-topics';
import { redactor, type Redactor } from '@shared/secrets/redactor';
import type { Definitions } from '../definitions';
import { Twin, type Twins } from '../twins';
import { Readings, runCheck } from './run-check';

const START_SECONDS = 30;
/** Aedes passes a birth message on before it has finished with the subscriptions that came just before. */
const SUBSCRIBING_MS = 50;
const KEPT_LINES = 100;
/** Never used to sign in. They only let the checks share a definition's object files with its devices' twins. */
const NO_PASSWORD = 'not-a-password';

/** A broker for one twin alone, so that checks need no device and leave no history. */
async function privateBroker(onMessage: (topic: string, payload: string) => void) {
  const password = randomUUID();
  const aedes = await Aedes.createBroker({
    authenticate: (_client, _username, given, done) => done(null, given?.toString() === password),
    published({ topic, payload }, client, done) {
      if (client) onMessage(topic, payload.toString());
      done();
    },
  });
  const server = createServer((socket) => aedes.handle(socket.setNoDelay()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    address: { host: '127.0.0.1', port: (server.address() as AddressInfo).port, password },
    publish: (topic: string, payload: string) =>
      new Promise<void>((resolve) =>
        aedes.publish({ cmd: 'publish', topic, payload, qos: 0, retain: false, dup: false }, () => resolve()),
      ),
    close: () => aedes.close(() => server.close()),
  };
}

interface Program {
  name: string;
  path: string;
  folder: string;
  redactor: Redactor;
}

/** On a twin of its own, with nothing stored and every input at rest. */
async function runOnNewTwin(check: Check, result: CheckResult, program: Program, signal: AbortSignal) {
  const [readings, crash, log] = [new Readings(), new AbortController(), [] as string[]];
  const prefix = () => twin.view.manifest?.topicPrefix ?? program.name;
  const folder = await mkdtemp(join(program.folder, 'run-'));
  const broker = await privateBroker((topic, payload) =>
    readings.hear(endpointUnder(prefix(), topic) ?? topic, payload),
  );
  const twin: Twin = new Twin({
    folder,
    broker: () => ({ ...broker.address, username: program.name }),
    onLine: (line) => void (log.push(program.redactor.text(line)) > KEPT_LINES && log.shift()),
    onChange() {
      const { failure, manifest } = twin.view;
      if (failure) crash.abort(new Error(failure.message));
      if (manifest?.topicPrefix === null)
        crash.abort(new Error('Checks listen over MQTT, which this definition lacks.'));
    },
  });
  const ending = AbortSignal.any([signal, crash.signal]);
  try {
    await twin.flash(program.path, signal);
    await readings
      .expect('status', 'online', START_SECONDS, ending)
      .catch(() => crash.abort(new Error(`The twin did not come online within ${START_SECONDS} s.`)));
    await pause(SUBSCRIBING_MS);
    await runCheck(
      check,
      result,
      {
        readings,
        set: (step) => twin.setInput(step.endpoint, payloadOfStep(step)),
        send: (endpoint, payload) => broker.publish(topicOf(prefix(), endpoint), payload),
      },
      ending,
    );
  } finally {
    await twin.stop();
    broker.close();
    await rm(folder, { recursive: true, force: true });
  }
  if (result.state === 'failed') result.log = log;
}

/** Builds the definition as it is on its own, and runs each of its checks. */
export async function checkOnTwin(
  run: CheckRun,
  { definitions, twins }: { definitions: Definitions; twins: Twins },
  { signal, onLine }: { signal: AbortSignal; onLine(line: string): void },
): Promise<void> {
  const definition = definitions.definitions.require(run.definition);
  const { name, broker, ...identity } = previewIdentity(definition.name);
  const signIn = { broker: { ...broker, password: NO_PASSWORD }, otaPassword: NO_PASSWORD };
  const configuration = definitions.configurationOf(definition.name, { name, ...identity, ...signIn });
  const folder = join(twins.builder.folderOf(definition.name), 'checks');
  const { path } = await twins.builder.build({ definition, configuration, folder, signal, onLine });
  run.state = 'running';
  const program = { name, path, folder, redactor: redactor.with(configuration.secretValues) };
  for (const [index, check] of (definition.checks ?? []).entries()) {
    await runOnNewTwin(check, run.checks[index]!, program, signal);
    signal.throwIfAborted();
  }
}
