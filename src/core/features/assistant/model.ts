import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { asSchema, stepCountIs, streamText, tool, type LanguageModel } from 'ai';
import type { AnswerEvent, Message } from '@shared/assistant/protocol';
import { messageOf } from '@shared/api/errors';
import type { Connection } from './connection';
import { cutShort, explain, modelError, notAModel, timedOut, unreachable } from './model-errors';
import type { Tool, ToolOutcome } from './tool';

const MOST_STEPS = 8;
/** A small model can repeat itself for ever. */
const LONGEST_ANSWER = 200_000;
const ANTHROPIC_TOKENS = 8192;

// The SDK would print to the console, which is the command line's output.
globalThis.AI_SDK_LOG_WARNINGS = false;

/** Gives up on a server that stays silent, before its answer or in the middle of it. */
function patientFetch(connection: Connection): typeof fetch {
  return async (url, init) => {
    const silence = new AbortController();
    const timer = setTimeout(() => silence.abort(timedOut(connection)), connection.timeoutSeconds * 1000).unref();
    const signal = AbortSignal.any([silence.signal, ...(init?.signal ? [init.signal] : [])]);
    // A redirect would carry the key and the context to a server that nobody chose.
    const response = await fetch(url, { ...init, signal, redirect: 'manual' }).catch((error: unknown) => {
      throw signal.aborted ? error : unreachable(connection, error);
    });
    const watched = new TransformStream({
      transform(chunk, next) {
        timer.refresh();
        next.enqueue(chunk);
      },
      flush: () => clearTimeout(timer),
    });
    return new Response(response.body?.pipeThrough(watched), response);
  };
}

function modelOf(connection: Connection): LanguageModel {
  const options = { baseURL: connection.address, apiKey: connection.key ?? '', fetch: patientFetch(connection) };
  return connection.provider === 'anthropic'
    ? createAnthropic(options)(connection.model)
    : createOpenAICompatible({ ...options, name: 'server' })(connection.model);
}

/** As the SDK describes it to the model. */
export const describeTool = async ({ name, description, input }: Tool) => ({
  name,
  description,
  parameters: await asSchema(input).jsonSchema,
});

export interface Exchange {
  connection: Connection;
  system: string;
  messages: Message[];
  tools: Tool[];
  run(tool: Tool, input: unknown): Promise<ToolOutcome>;
  redact(text: string): string;
  signal: AbortSignal;
  /** For a connection test, which needs no whole answer. */
  tokenLimit?: number;
}

/** One question, with as many rounds of tool calls as it takes. A failure is thrown as an `AppError`. */
export async function* converse(exchange: Exchange): AsyncGenerator<AnswerEvent> {
  const { connection, system, messages, tools, run, redact, signal, tokenLimit } = exchange;
  const ending = new AbortController();
  const offered = tools.map((each) => [
    each.name,
    tool({
      description: each.description,
      inputSchema: each.input,
      execute: (input) => run(each, input),
      toModelOutput: ({ output: { text, failed } }) => ({ type: failed ? 'error-text' : 'text', value: text }),
    }),
  ]);
  const { fullStream } = streamText({
    model: modelOf(connection),
    system,
    messages,
    tools: tools.length > 0 ? Object.fromEntries(offered) : undefined,
    stopWhen: stepCountIs(MOST_STEPS),
    maxOutputTokens: tokenLimit ?? (connection.provider === 'anthropic' ? ANTHROPIC_TOKENS : undefined),
    // The user sees the reason at once, and decides on another try.
    maxRetries: 0,
    abortSignal: AbortSignal.any([signal, ending.signal]),
    onError: () => {},
  });

  let received = 0;
  let hasSaid = false;
  try {
    for await (const part of fullStream) {
      if (part.type === 'error') throw part.error;
      if (part.type === 'text-delta' || part.type === 'reasoning-delta') received += part.text.length;
      if (part.type === 'tool-input-delta') received += part.delta.length;
      if (received > LONGEST_ANSWER) throw modelError('model_length', 'The answer was stopped, as it did not end.');
      if (part.type === 'text-delta' && part.text) {
        hasSaid = true;
        yield { type: 'text', text: part.text };
      } else if (part.type === 'tool-result' || part.type === 'tool-error') {
        hasSaid = true;
        const { text, failed, proposal }: ToolOutcome =
          part.type === 'tool-result' ? (part.output as ToolOutcome) : { text: messageOf(part.error), failed: true };
        yield { type: 'tool', name: part.toolName, input: part.input, output: text, failed };
        if (proposal) yield { type: 'proposal', proposal };
      } else if (part.type === 'finish-step' && part.rawFinishReason == null) {
        throw received > 0 || hasSaid ? cutShort() : notAModel(connection);
      } else if (part.type === 'finish' && !tokenLimit) {
        checkEnding(part.finishReason, hasSaid);
      }
    }
  } catch (error) {
    if (!signal.aborted) throw explain(error, connection, { hasStarted: received > 0 || hasSaid, redact });
  } finally {
    ending.abort();
  }
}

function checkEnding(reason: string, hasSaid: boolean): void {
  if (reason === 'length')
    throw modelError('model_length', "The answer stopped at the model's length limit. Ask for less at a time.");
  if (reason === 'content-filter') throw modelError('model_refused', 'The provider declined to answer this.');
  if (reason === 'tool-calls')
    throw modelError(
      'model_steps',
      `The model was stopped after ${MOST_STEPS} rounds of tool calls. Ask for less at a time.`,
    );
  if (!hasSaid) throw modelError('model_empty', 'The model gave an empty answer. Try again, or choose another model.');
}
