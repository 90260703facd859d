import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const OPENAI = {
  start: () => [],
  text: (content) => [{ choices: [{ index: 0, delta: { content } }] }],
  call: (index, id, name, input) => [
    {
      choices: [
        { index: 0, delta: { tool_calls: [{ index, id, type: 'function', function: { name, arguments: input } }] } },
      ],
    },
  ],
  end: (reason) => [{ choices: [{ index: 0, delta: {}, finish_reason: reason }] }, '[DONE]'],
};

const block = (index, content_block, delta) => [
  { type: 'content_block_start', index, content_block },
  { type: 'content_block_delta', index, delta },
  { type: 'content_block_stop', index },
];
const STOP_REASONS = { stop: 'end_turn', tool_calls: 'tool_use', length: 'max_tokens' };
const ANTHROPIC = {
  start: () => [{ type: 'message_start', message: { id: 'msg_1', role: 'assistant', usage: { input_tokens: 1 } } }],
  text: (text) => block(0, { type: 'text', text: '' }, { type: 'text_delta', text }),
  call: (index, id, name, partial_json) =>
    block(index + 1, { type: 'tool_use', id, name, input: {} }, { type: 'input_json_delta', partial_json }),
  end: (reason) => [
    { type: 'message_delta', delta: { stop_reason: STOP_REASONS[reason] }, usage: { output_tokens: 1 } },
    { type: 'message_stop' },
  ],
};

/**
 * Stands in for a model's server on loopback, in OpenAI's protocol or Anthropic's by the route that is called. Each
 * request takes the next reply of `script(...)`: a text, or `{say, calls, end}`, or `{status, body, headers}`.
 * `say` lists texts, raw frames, and promises to wait for; `end` is a finish reason, `close`, `reset` or `hang`.
 */
export async function startScriptedModel() {
  const requests = [];
  let replies = [];
  let calls = 0;

  async function answer(request, response) {
    const seen = { url: request.url, headers: request.headers, body: await json(request), isClosed: false };
    requests.push(seen);
    response.on('close', () => (seen.isClosed = true));
    const next = replies.shift() ?? { status: 500, body: { error: { message: 'The script has ended' } } };
    const reply = typeof next === 'string' ? { say: [next] } : next;
    if (reply.status) {
      const text = typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body ?? {});
      return response.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers }).end(text);
    }
    const protocol = request.url.endsWith('/messages') ? ANTHROPIC : OPENAI;
    const send = async (frames) => {
      const text = frames
        .map((frame) => `data: ${typeof frame === 'string' ? frame : JSON.stringify(frame)}\n\n`)
        .join('');
      if (text) await new Promise((resolve) => response.write(text, resolve));
    };
    response.setHeader('content-type', 'text/event-stream');
    await send(protocol.start());
    for (const piece of reply.say ?? []) {
      await (piece instanceof Promise ? piece : send(typeof piece === 'string' ? protocol.text(piece) : [piece]));
    }
    for (const [index, [name, input]] of (reply.calls ?? []).entries()) {
      await send(
        protocol.call(index, `call_${++calls}`, name, typeof input === 'string' ? input : JSON.stringify(input)),
      );
    }
    const { end = reply.calls ? 'tool_calls' : 'stop' } = reply;
    if (end === 'hang') return undefined;
    if (end === 'reset') return response.destroy();
    if (end !== 'close') await send(protocol.end(end));
    return response.end();
  }

  // A caller that times out may leave before its body is read.
  const server = createServer((request, response) => void answer(request, response).catch(() => response.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    requests,
    script(...next) {
      replies = next;
      requests.length = 0;
    },
    /** Every body since the script was set, as one text. */
    received: () => JSON.stringify(requests.map(({ body }) => body)),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** Asks the assistant, and reads the whole answer. `fields` go into the request beside the question. */
export async function ask(api, question, fields = {}) {
  const reply = await api.post('assistants', { messages: [{ role: 'user', content: question }], ...fields });
  const events = reply.body
    ? []
    : reply.text
        .trim()
        .split('\n\n')
        .map((frame) => JSON.parse(frame.slice('data: '.length)));
  const all = (type) => events.filter((event) => event.type === type);
  return {
    ...reply,
    events,
    said: all('text')
      .map(({ text }) => text)
      .join(''),
    tools: all('tool'),
    proposals: all('proposal').map(({ proposal }) => proposal),
    failure: reply.body ?? all('error')[0],
  };
}
