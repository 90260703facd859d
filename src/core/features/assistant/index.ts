import { z } from 'zod';
import { openSchema, previewSchema, questionSchema, type AssistantStatus } from '@shared/assistant/protocol';
import type { FeatureContext } from '../../feature';
import { deletedReply } from '../../http/route';
import type { Assistant } from './assistant';
import { assistantSettingsSchema, connectionOf, overrides, shownAddress } from './connection';
import { eventStream } from './event-stream';
import type { Needs } from './tool';

const ASSISTANTS = '/adminapi/v1/assistants';

export function startAssistant(context: FeatureContext, needs: Needs): void {
  const { services } = context;
  const settings = context.settings('assistant', 'Assistant', assistantSettingsSchema);
  let loading: Promise<Assistant> | undefined;
  // The SDK, the parsers and the search index cost nothing until the first question.
  const assistant = () =>
    (loading ??= import('./assistant').then(({ Assistant }) => new Assistant(services, needs, settings)));

  context.route({
    method: 'GET',
    path: ASSISTANTS,
    summary: 'Which model the assistant asks, if any',
    handle(): AssistantStatus {
      const found = connectionOf(settings.get());
      const connection = found && {
        provider: found.provider,
        address: shownAddress(found),
        model: found.model,
        tools: found.tools,
      };
      return { connection, overrides: overrides() };
    },
  });
  context.route({
    method: 'POST',
    path: ASSISTANTS,
    summary: 'Ask the assistant. The answer is a stream of server-sent events',
    body: questionSchema,
    handle: async (request) => eventStream((await assistant()).answer(request.body, request), services.log),
  });
  context.route({
    method: 'POST',
    path: `${ASSISTANTS}/preview`,
    summary: 'What a question would send to the model, without sending it',
    body: previewSchema,
    handle: async (request) => (await assistant()).preview(request.body, request),
  });
  context.route({
    method: 'POST',
    path: `${ASSISTANTS}/test`,
    summary: 'Test the connection to the model',
    handle: async (request) => (await assistant()).test(request),
  });
  context.route({
    method: 'POST',
    path: `${ASSISTANTS}/proposals/:id/apply`,
    summary: "Apply one of the assistant's proposals",
    body: z.object({ open: openSchema }),
    handle: async (request) => (await assistant()).apply(request.param('id'), request.body.open, request),
  });
  context.route({
    method: 'POST',
    path: `${ASSISTANTS}/proposals/:id/undo`,
    summary: 'Take back what an applied proposal saved',
    handle: async (request) => (await assistant()).undo(request.param('id'), request),
  });
  context.route({
    method: 'POST',
    path: `${ASSISTANTS}/proposals/:id/delete`,
    summary: 'Dismiss a proposal',
    async handle(request) {
      (await assistant()).dismiss(request.param('id'), request);
      return deletedReply();
    },
  });
}
