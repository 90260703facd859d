import { z } from 'zod';
import type { CheckStep } from '../../checks/check';
import type { LogPage } from '../../jobs/job';
import { ENGINES, faultsSchema, type Simulation, type VirtualDevicePlan } from '../../simulations/simulation';
import { answer, defineRoutes } from '../route-spec';

const startSchema = z.object({
  engine: z.enum(ENGINES).optional().meta({ description: 'By default the one that runs, else the virtual device' }),
  restart: z.boolean().optional().meta({ description: "Start afresh with the definition's current firmware" }),
  faults: faultsSchema.optional().meta({ description: 'For a virtual device' }),
  intervalSeconds: z.number().min(0.1).max(86_400).optional().meta({ description: 'For a virtual device' }),
  power: z.boolean().optional().meta({ description: 'For a twin' }),
  network: z.boolean().optional().meta({ description: 'For a twin' }),
});

export const simulationRoutes = defineRoutes({
  'GET devices/:id/simulation': {
    summary: 'Whether a virtual device or a twin runs in place of this device, and how it is doing',
    access: 'flashBoards',
    answer: answer<Simulation>(),
  },
  'POST devices/:id/simulation': {
    summary: 'Start a virtual device or a twin; or set the switches of the one that runs, or with none wake it',
    access: 'flashBoards',
    body: startSchema.prefault({}),
    answer: answer<Simulation>(),
  },
  'POST devices/:id/simulation/inputs': {
    summary: 'Set what a pin or a stood-in driver reads, before its filters',
    access: 'flashBoards',
    body: z.object({ endpoint: z.string(), value: z.union([z.boolean(), z.number(), z.string(), z.null()]) }),
    answer: answer<Simulation>(),
  },
  'POST devices/:id/simulation/press': {
    summary: 'Switch an input on and off again',
    access: 'flashBoards',
    body: z.object({ endpoint: z.string() }),
    answer: answer<Simulation>(),
  },
  'GET devices/:id/simulation/log': {
    summary: "A twin's build and console output, from a line on",
    access: 'flashBoards',
    query: z.object({ from: z.coerce.number().int().min(0).default(0) }),
    answer: answer<LogPage>(),
  },
  'POST devices/:id/simulation/recording': {
    summary: 'Start or end recording a check from a twin. Gives the steps that were recorded',
    body: z.object({ on: z.boolean() }),
    answer: answer<CheckStep[]>(),
  },
  'POST devices/:id/simulation/stop': {
    summary: 'Stop a virtual device or a twin',
    access: 'flashBoards',
    answer: answer<Simulation>(),
  },
  'GET devices/:id/simulation/plan': {
    summary: 'What another process needs to run this device as a virtual one',
    answer: answer<VirtualDevicePlan>(),
  },
  'GET devicedefinitions/:name/trial-device': {
    summary: 'The name of the device on which the editor tries out a definition, if it has been made',
    answer: answer<{ name?: string }>(),
  },
  'POST devicedefinitions/:name/trial-device': {
    summary: 'Make the device on which the editor tries out a definition',
    answer: answer<{ name: string }>(),
  },
});
