import { afterAll, beforeAll } from 'vitest';
import { startTestCore } from '../support/core';
import { fleetTests } from '../support/fleet-suite';
import { addDevice } from '../support/mqtt';

let core;
beforeAll(async () => (core = await startTestCore()));
afterAll(() => core.close());

fleetTests(() => ({ core, addDevice: (name, fields) => addDevice(core, name, fields) }));
