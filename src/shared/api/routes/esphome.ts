import type { EsphomeStatus } from '../../esphome/esphome-status';
import { answer, defineRoutes } from '../route-spec';

export const esphomeRoutes = defineRoutes({
  'GET esphome': { summary: 'Whether ESPHome is there, and which', answer: answer<EsphomeStatus>() },
  'POST esphome/install': {
    summary: "Start installing ESPHome into the app's own folder",
    answer: answer<EsphomeStatus>(),
  },
  'POST esphome/install/cancel': { summary: 'Stop installing ESPHome', answer: answer<EsphomeStatus>() },
});
