import type { AnswerEvent, ConnectionReport, OpenWork, Preview, Question } from '@shared/assistant/protocol';
import { AppError, badRequest } from '@shared/api/errors';
import { deviceDefinition, secretsOfDefinition } from '@shared/entities/device-definition';
import { secretsNamedIn } from '@shared/secrets/redactor';
import type { Services } from '../../feature';
import type { RouteRequest } from '../../http/route';
import type { SettingsSection } from '../../store/settings';
import { connectionOf, type AssistantSettings, type Connection } from './connection';
import { converse, describeTool, type Exchange } from './model';
import { promptFor, refuseOversized, systemTextOf } from './prompt';
import { editFromAnswer, fileEditPlanner } from './proposals/file-edit';
import { ProposalShelf } from './proposals/shelf';
import { searchEverything } from './search';
import type { Dependencies, Scope } from './tool';
import { Toolbox } from './toolbox';

type Caller = Pick<RouteRequest, 'actor' | 'token' | 'signal'>;

const EDIT_TRIES = 3;
const TEST_TOKENS = 8;
const NO_MODEL = 'No model is set up. Set one up under Settings, Assistant.';

export class Assistant {
  private readonly shelf = new ProposalShelf();

  constructor(
    private readonly services: Services,
    private readonly needs: Dependencies,
    private readonly settings: SettingsSection<AssistantSettings>,
  ) {}

  async preview(question: Question, caller: Caller): Promise<Preview> {
    const { prompt, tools } = this.prepare(question, caller);
    return { ...prompt, tools: await Promise.all(tools.map(describeTool)) };
  }

  async *answer(question: Question, caller: Caller): AsyncGenerator<AnswerEvent> {
    const { connection, scope, prompt, toolbox, tools } = this.prepare(question, caller);
    if (question.mode === 'code' && !question.open.file) throw badRequest('No file is open to edit');
    if (!connection || question.mode === 'search') {
      const results = await searchEverything(question.messages.at(-1)!.content, {
        appFolder: this.services.paths.app,
        resources: this.needs.resources.all(),
        context: prompt.context,
      });
      const note = `These are search results, not a model's answer.${connection ? '' : ` ${NO_MODEL}`}`;
      yield { type: 'search-results', note, results };
      return;
    }

    const exchange = {
      ...this.exchangeOf(connection, scope, toolbox, caller),
      system: systemTextOf(prompt),
      messages: prompt.messages,
      tools,
    };
    const { leftOut } = prompt;
    let mustTell = leftOut.entries.length > 0 || leftOut.messages > 0;
    const isPlainEdit = question.mode === 'code' && !connection.tools;
    for await (const event of isPlainEdit ? editWithoutTools(exchange, scope, toolbox) : converse(exchange)) {
      // Not sooner, so that a failure before the first word is still the request's own status.
      if (mustTell) yield { type: 'left-out', leftOut };
      mustTell = false;
      yield event;
    }
  }

  /** A short question, with the tools of a real one, so that a model which cannot take them fails here. */
  async test(caller: Caller): Promise<ConnectionReport> {
    const { connection, scope, toolbox, tools } = this.prepare(
      { messages: [], context: [], open: {}, mode: 'chat' },
      caller,
    );
    if (!connection) throw new AppError(409, 'no_model', 'Enter the address of a server, and save, first.');
    const started = performance.now();
    const events = converse({
      ...this.exchangeOf(connection, scope, toolbox, caller),
      system: 'This is a connection test. Call no tool.',
      messages: [{ role: 'user', content: 'Say OK.' }],
      tools: tools.filter(({ name }) => name === 'search_docs'),
      tokenLimit: TEST_TOKENS,
    });
    for await (const event of events) if (event.type === 'tool') break;
    return { model: connection.model, milliseconds: Math.round(performance.now() - started) };
  }

  apply(id: string, open: OpenWork, caller: Caller) {
    return this.shelf.apply(id, this.scopeOf(open, { ...caller, actor: { ...caller.actor, from: 'assistant' } }));
  }

  undo(id: string, caller: Caller): Promise<void> {
    return this.shelf.undo(id, this.scopeOf({}, { ...caller, actor: { ...caller.actor, from: 'assistant' } }));
  }

  dismiss(id: string, { actor }: Caller): void {
    this.shelf.dismiss(id, actor.user);
  }

  private prepare(question: Question, caller: Caller) {
    refuseOversized(question);
    const settings = this.settings.get();
    const scope = this.scopeOf(question.open, caller);
    const budget = settings.contextCharacters;
    const toolbox = new Toolbox(scope, this.shelf, Math.floor(budget / 2));
    const prompt = promptFor(question, scope.redactor, { budget, tools: settings.tools });
    return { connection: connectionOf(settings), scope, prompt, toolbox, tools: settings.tools ? toolbox.tools : [] };
  }

  private scopeOf(open: OpenWork, { actor, token }: Caller): Scope {
    const redactor = this.services.secrets.forOutsiders([
      ...unsavedSecrets(open),
      token ?? '',
      process.env.WIREBENCH_AI_KEY ?? '',
    ]);
    return { ...this.needs, services: this.services, open, redactor, actor };
  }

  private exchangeOf(connection: Connection, { redactor }: Scope, toolbox: Toolbox, { signal }: Caller) {
    return { connection, signal, run: toolbox.run.bind(toolbox), redact: (text: string) => redactor.text(text) };
  }
}

/** `/code` for a model without tools: its code block passes the same checks, and a refusal goes back as a message. */
async function* editWithoutTools(exchange: Exchange, scope: Scope, toolbox: Toolbox): AsyncGenerator<AnswerEvent> {
  const { path, text: original, selection } = scope.open.file!;
  const messages = [...exchange.messages];
  for (let tries = 0; tries < EDIT_TRIES; tries++) {
    let answer = '';
    for await (const event of converse({ ...exchange, messages })) {
      if (event.type === 'text') answer += event.text;
      yield event;
    }
    if (exchange.signal.aborted) return;
    const run = () =>
      toolbox.propose(fileEditPlanner, editFromAnswer(answer, scope.redactor.text(original, path), selection));
    const { text, failed, proposal } = await toolbox.run({ run }, undefined);
    if (proposal) return yield { type: 'proposal', proposal };
    yield { type: 'tool', name: fileEditPlanner.name, input: {}, output: text, failed };
    messages.push({ role: 'assistant', content: answer }, { role: 'user', content: `${text}\nTry again.` });
  }
}

function unsavedSecrets({ definition, file }: OpenWork): string[] {
  const draft = definition && deviceDefinition.schema.safeParse(definition).data;
  return [...(draft ? secretsOfDefinition(draft) : []), ...(file ? secretsNamedIn(file.text, file.path) : [])];
}
