import type { Health } from '../../settings/health';
import { answer, defineRoutes, type Raw } from '../route-spec';

export const healthRoutes = defineRoutes({
  'GET metrics': {
    summary: "Devices' latest readings and health, and the server's figures, for Prometheus",
    access: 'viewDevices',
    answer: answer<Raw>(),
  },
  'GET health': { summary: 'Whether the core runs, and can save', access: 'public', answer: answer<Health>() },
});
