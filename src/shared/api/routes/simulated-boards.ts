import { simulatedBoardSchema, type SimulatedBoardInfo } from '../../flasher/simulated-board';
import { answer, defineRoutes, type Raw } from '../route-spec';

export const simulatedBoardRoutes = defineRoutes({
  'GET simulatedboards': { summary: 'List the simulated boards', answer: answer<SimulatedBoardInfo[]>() },
  'POST simulatedboards': {
    summary: 'Plug in a simulated board',
    body: simulatedBoardSchema,
    answer: answer<SimulatedBoardInfo>(),
  },
  'POST simulatedboards/:id': {
    summary: "Set a simulated board's faults",
    body: simulatedBoardSchema.pick({ faults: true }),
    answer: answer<SimulatedBoardInfo>(),
  },
  'POST simulatedboards/:id/delete': { summary: 'Unplug a simulated board', answer: answer<Raw>() },
});
