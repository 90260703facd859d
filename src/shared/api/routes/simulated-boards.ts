import { simulatedBoardSchema, type SimulatedBoardInfo } from '../../flasher/simulated-board';
import { answer, defineRoutes, type Raw } from '../route-spec';

export const simulatedBoardRoutes = defineRoutes({
  'GET simulatedboards': {
    summary: 'List the simulated boards',
    access: 'flashBoards',
    answer: answer<SimulatedBoardInfo[]>(),
  },
  'POST simulatedboards': {
    summary: 'Plug in a simulated board',
    access: 'flashBoards',
    body: simulatedBoardSchema,
    answer: answer<SimulatedBoardInfo>(),
  },
  'POST simulatedboards/:id': {
    summary: "Set a simulated board's faults",
    access: 'flashBoards',
    body: simulatedBoardSchema.pick({ faults: true }),
    answer: answer<SimulatedBoardInfo>(),
  },
  'POST simulatedboards/:id/delete': {
    summary: 'Unplug a simulated board',
    access: 'flashBoards',
    answer: answer<Raw>(),
  },
});
