import { z } from 'zod';
import {
  openSchema,
  previewSchema,
  questionSchema,
  type Applied,
  type AssistantStatus,
  type ConnectionReport,
  type Preview,
} from '../../assistant/protocol';
import { answer, defineRoutes, type Raw } from '../route-spec';

export const assistantRoutes = defineRoutes({
  'GET assistants': { summary: 'Which model the assistant asks, if any', answer: answer<AssistantStatus>() },
  'POST assistants': {
    summary: 'Ask the assistant. The answer is a stream of server-sent events',
    body: questionSchema,
    answer: answer<Raw>(),
  },
  'POST assistants/preview': {
    summary: 'What a question would send to the model, without sending it',
    body: previewSchema,
    answer: answer<Preview>(),
  },
  'POST assistants/test': { summary: 'Test the connection to the model', answer: answer<ConnectionReport>() },
  'POST assistants/proposals/:id/apply': {
    summary: "Apply one of the assistant's proposals",
    body: z.object({ open: openSchema }),
    answer: answer<Applied>(),
  },
  'POST assistants/proposals/:id/undo': { summary: 'Take back what an applied proposal saved' },
  'POST assistants/proposals/:id/delete': { summary: 'Dismiss a proposal', answer: answer<Raw>() },
});
