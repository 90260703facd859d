import { answer, defineRoutes, type Raw } from '../route-spec';

export const metricRoutes = defineRoutes({
  'GET metrics': {
    summary: "Devices' latest readings and health, and the server's figures, for Prometheus",
    access: 'viewDevices',
    answer: answer<Raw>(),
  },
});
