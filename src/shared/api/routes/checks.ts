import { z } from 'zod';
import type { CheckRun } from '../../checks/check';
import { answer, defineRoutes } from '../route-spec';

export const checkRoutes = defineRoutes({
  'GET devicedefinitions/:name/checks': {
    summary: "The latest run of a definition's checks on a twin",
    answer: answer<CheckRun | null>(),
  },
  'POST devicedefinitions/:name/checks': {
    summary: "Start running a definition's checks on a twin",
    answer: answer<CheckRun>(),
  },
  'POST devicedefinitions/:name/checks/cancel': {
    summary: "Stop running a definition's checks",
    answer: answer<CheckRun | null>(),
  },
  'GET devices/:id/checks': {
    summary: 'The latest run of checks on a board after its flash, and what the operator is asked to do',
    access: 'flashBoards',
    answer: answer<CheckRun | null>(),
  },
  'POST devices/:id/checks/answer': {
    summary: 'Say that what was asked for is done, or pass over its check',
    access: 'flashBoards',
    body: z.object({ answer: z.enum(['done', 'skip']) }),
    answer: answer<CheckRun>(),
  },
});
