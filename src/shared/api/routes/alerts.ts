import {
  acknowledgementSchema,
  pastAlertsQuery,
  replaySchema,
  silenceSchema,
  type DeliveryView,
  type ReadingChoice,
  type ReplayResult,
  type Silence,
} from '../../alerts/alert-api';
import { alertRuleEntity } from '../../entities/alert-rule';
import { notifierEntity } from '../../entities/notifier';
import type { PastAlert } from '../../devices/device-state';
import { crudRoutes } from '../entity-routes';
import { answer, defineRoutes, type Raw } from '../route-spec';

export const alertRoutes = defineRoutes({
  ...crudRoutes(alertRuleEntity),
  ...crudRoutes(notifierEntity),
  'POST notifiers/:id/test': {
    summary: 'Send a test message now, and answer with why it failed if it does',
  },
  'GET fleet/past-alerts': {
    summary: 'The alerts that were open at some time in a range, newest first',
    access: 'viewDevices',
    query: pastAlertsQuery,
    answer: answer<PastAlert[]>(),
  },
  'GET fleet/alerts/readings': {
    summary: 'The readings that a rule can watch',
    answer: answer<ReadingChoice[]>(),
  },
  'GET fleet/alerts/actions': {
    summary: 'The actions that a notifier can send',
    answer: answer<{ subsystem: string; action: string }[]>(),
  },
  'POST fleet/alerts/replay': {
    summary: 'When a rule would have fired, by the stored history',
    body: replaySchema,
    answer: answer<ReplayResult>(),
  },
  'POST fleet/alerts/acknowledge': {
    summary: 'Say that somebody has taken an alert on',
    access: 'controlDevices',
    body: acknowledgementSchema,
  },
  'GET fleet/silences': {
    summary: 'The silences in force',
    access: 'viewDevices',
    answer: answer<Silence[]>(),
  },
  'POST fleet/silences': {
    summary: 'For a time, send no messages about an alert, a rule, a device or a site',
    access: 'controlDevices',
    body: silenceSchema,
    answer: answer<Silence>(),
  },
  'POST fleet/silences/:id/delete': {
    summary: 'End a silence',
    access: 'controlDevices',
    answer: answer<Raw>(),
  },
  'GET fleet/deliveries': {
    summary: 'What waits to be delivered and why, then what became of the latest others',
    answer: answer<DeliveryView[]>(),
  },
  'POST fleet/deliveries/:id/retry': { summary: 'Try a waiting or failed delivery now' },
  'POST fleet/deliveries/:id/discard': { summary: 'Give up a waiting or failed delivery' },
});
