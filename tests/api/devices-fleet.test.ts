import { afterAll, beforeAll } from 'vitest';
import { startTestCore } from '../support/core';
import { fleetTests } from '../support/fleet-suite';
import { mirrorTests } from '../support/mirror-suite';
import { addDevice } from '../support/mqtt';

let core;
beforeAll(async () => (core = await startTestCore()));
afterAll(() => core.close());

const setting = () => ({ core, addDevice: (name, fields) => addDevice(core, name, fields) });
fleetTests(setting);
mirrorTests(setting);
