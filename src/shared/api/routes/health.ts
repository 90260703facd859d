import type { Health } from '../../settings/health';
import { answer, defineRoutes } from '../route-spec';

export const healthRoutes = defineRoutes({
  'GET health': { summary: 'Whether the core runs, and can save', access: 'public', answer: answer<Health>() },
});
