import type { AnswerEvent, Message } from '@shared/assistant/protocol';
import { AppError, codeOf, messageOf } from '@shared/api/errors';
import { request } from '../../api/client';
import { availableCommands, helpText, parseCommand, usageOf } from './commands';
import { useConversation, type Turn } from './conversation';
import { pageContext } from './page-context';

const KEPT_TURNS = 100;
const MOST_HISTORY_CHARACTERS = 300_000;

let running: AbortController | undefined;

export const stop = () => running?.abort();

export function clear(): void {
  stop();
  useConversation.setState({ turns: [], decisions: {} });
}

/** An earlier answer as the model is reminded of it: its words, and what became of its proposals. */
function recapOf({ events }: Turn): string {
  const { decisions } = useConversation.getState();
  const pieces = events.map((event) => {
    if (event.type !== 'proposal') return event.type === 'text' ? event.text : '';
    const { id, title } = event.proposal;
    return `\n(Proposal "${title}": ${decisions[id]?.state ?? 'not applied yet'})\n`;
  });
  return pieces.join('').trim();
}

export function historyOf(turns: Turn[]): Message[] {
  let size = 0;
  const pairs = turns.toReversed().flatMap((turn): Message[][] => {
    const answer = recapOf(turn);
    if (!turn.question || !answer) return [];
    size += turn.question.content.length + answer.length;
    if (size > MOST_HISTORY_CHARACTERS) return [];
    return [
      [
        { role: 'user' as const, content: turn.question.content },
        { role: 'assistant' as const, content: answer },
      ],
    ];
  });
  return pairs.reverse().flat();
}

function withEvent(events: AnswerEvent[], event: AnswerEvent): AnswerEvent[] {
  const last = events.at(-1);
  if (event.type === 'text' && last?.type === 'text') return events.with(-1, { ...last, text: last.text + event.text });
  const replaced = event.type === 'proposal' && event.proposal.replaces;
  return [...events.filter((each) => each.type !== 'proposal' || each.proposal.id !== replaced), event];
}

/** The events of each piece of the stream as it arrives. */
async function* eventsOf(response: Response): AsyncGenerator<AnswerEvent[]> {
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  const lost = () => new AppError(0, 'unreachable', 'The answer was cut short: the connection to Wirebench was lost.');
  let rest = '';
  for (;;) {
    const { done, value } = await reader.read().catch(() => Promise.reject(lost()));
    if (done) throw lost();
    const frames = (rest + value).split('\n\n');
    rest = frames.pop()!;
    const events = frames.map((frame) => JSON.parse(frame.slice('data: '.length)) as AnswerEvent);
    yield events.filter(({ type }) => type !== 'done');
    if (events.some(({ type }) => type === 'done' || type === 'error')) return;
  }
}

function addTurn(turn: Omit<Turn, 'id'>): number {
  const { turns } = useConversation.getState();
  const id = Math.max(Date.now(), (turns.at(-1)?.id ?? 0) + 1);
  useConversation.setState({ turns: [...turns.slice(1 - KEPT_TURNS), { ...turn, id }] });
  return id;
}

async function ask(typed: string, question: NonNullable<Turn['question']>): Promise<void> {
  const messages = [
    ...historyOf(useConversation.getState().turns),
    { role: 'user' as const, content: question.content },
  ];
  const id = addTurn({ typed, question, events: [], state: 'answering' });
  const change = (edit: (turn: Turn) => Partial<Turn>) =>
    useConversation.setState(({ turns }) => ({
      turns: turns.map((turn) => (turn.id === id ? { ...turn, ...edit(turn) } : turn)),
    }));
  const add = (news: AnswerEvent[]) => change(({ events }) => ({ events: news.reduce(withEvent, events) }));
  const { signal } = (running = new AbortController());
  try {
    const body = { messages, mode: question.mode, ...pageContext() };
    const response = await request('POST assistants', { body, signal });
    for await (const news of eventsOf(response)) add(news);
  } catch (error) {
    if (!signal.aborted) add([{ type: 'error', code: codeOf(error) ?? 'internal', error: messageOf(error) }]);
  }
  change(() => ({ state: signal.aborted ? 'stopped' : 'ended' }));
}

/** What typed text would ask, or else what the page itself answers to it. */
export function interpret(typed: string, hasModel: boolean): NonNullable<Turn['question']> | string {
  const parsed = parseCommand(typed);
  if (!parsed) return { content: typed, mode: 'chat' };
  const command = availableCommands().find(({ name }) => name === parsed.name);
  if (!command) return `There is no command \`/${parsed.name}\` here. ${helpText()}`;
  if (command.name === 'help' || command.name === 'clear') return helpText();
  if (command.argument && !parsed.argument) return `Say more: \`${usageOf(command)}\``;
  if (command.mode === 'code' && !hasModel)
    return 'Editing needs a model. Set one up under [Settings](/admin/settings?section=assistant).';
  return { content: command.prompt(parsed.argument), mode: command.mode ?? 'chat' };
}

export function submit(typed: string, hasModel: boolean): void {
  if (parseCommand(typed)?.name === 'clear') return clear();
  const meaning = interpret(typed, hasModel);
  if (typeof meaning === 'string') addTurn({ typed, events: [{ type: 'text', text: meaning }], state: 'ended' });
  else void ask(typed, meaning);
}

/** Asks the last question again, with the page as it is now. An answer with something applied stays, as its record. */
export function retry({ id, typed, question, events }: Turn): void {
  const { turns, decisions } = useConversation.getState();
  const wasUsed = events.some(
    (event) => event.type === 'proposal' && decisions[event.proposal.id]?.state === 'applied',
  );
  if (!wasUsed) useConversation.setState({ turns: turns.filter((turn) => turn.id !== id) });
  if (question) void ask(typed, question);
}
