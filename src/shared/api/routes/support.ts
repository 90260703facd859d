import type { About } from '../../settings/about';
import { answer, defineRoutes, type Raw } from '../route-spec';

export const supportRoutes = defineRoutes({
  'GET about': { summary: 'Versions and the data folder', answer: answer<About>() },
  'GET about/notices': { summary: 'The licences of Wirebench and of all that it includes', answer: answer<Raw>() },
  'GET support-bundle': {
    summary: 'Versions, settings, recent events and the log, with secrets removed',
    answer: answer<Raw>(),
  },
});
