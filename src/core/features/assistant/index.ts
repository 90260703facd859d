import type { FeatureContext } from '../../feature';
import { deletedReply } from '../../http/route';
import type { Assistant } from './assistant';
import { assistantSettingsSchema, connectionOf, overrides, shownAddress } from './connection';
import { eventStream } from './event-stream';
import type { Dependencies } from './tool';

export function startAssistant(context: FeatureContext, needs: Dependencies): void {
  const { services } = context;
  const settings = context.settings('assistant', 'Assistant', assistantSettingsSchema);
  let loading: Promise<Assistant> | undefined;
  // The SDK, the parsers and the search index cost nothing until the first question.
  const assistant = () =>
    (loading ??= import('./assistant').then(({ Assistant }) => new Assistant(services, needs, settings)));

  context.route('GET assistants', () => {
    const found = connectionOf(settings.get());
    const connection = found && {
      provider: found.provider,
      address: shownAddress(found),
      model: found.model,
      tools: found.tools,
    };
    return { connection, overrides: overrides() };
  });
  context.route('POST assistants', async (request) =>
    eventStream((await assistant()).answer(request.body, request), services.log),
  );
  context.route('POST assistants/preview', async (request) => (await assistant()).preview(request.body, request));
  context.route('POST assistants/test', async (request) => (await assistant()).test(request));
  context.route('POST assistants/proposals/:id/apply', async (request) =>
    (await assistant()).apply(request.param('id'), request.body.open, request),
  );
  context.route('POST assistants/proposals/:id/undo', async (request) =>
    (await assistant()).undo(request.param('id'), request),
  );
  context.route('POST assistants/proposals/:id/delete', async (request) => {
    (await assistant()).dismiss(request.param('id'), request);
    return deletedReply();
  });
}
