import type { About } from '../../support/about';
import type { Health } from '../../support/health';
import { answer, defineRoutes, type Raw } from '../route-spec';

export const supportRoutes = defineRoutes({
  'GET health': { summary: 'Whether the core runs, and can save', access: 'public', answer: answer<Health>() },
  'GET about': { summary: 'Versions and the data folder', answer: answer<About>() },
  'GET about/notices': { summary: 'The licences of Wirebench and of all that it includes', answer: answer<Raw>() },
  'GET support-bundle': {
    summary: 'Versions, settings, recent events and the log, with secrets removed',
    answer: answer<Raw>(),
  },
});
