import { once } from 'node:events';
import { request as plainRequest, STATUS_CODES, type IncomingMessage } from 'node:http';
import { Socket } from 'node:net';
import { codeOf, messageOf } from '@shared/api/errors';
import { ntfyAddressIn, type NotifierFields } from '@shared/entities/notifier';
import type { Message } from './message';
import { NotSent } from './not-sent';

const TIMEOUT_SECONDS = 15;
/** ntfy turns a message of more than 4,096 bytes into a file, or refuses it. */
const NTFY_BYTES = 3500;
const SMTP_PORTS = { starttls: 587, tls: 465, none: 25 };

/** In words that do not repeat the address, which is a secret. */
const CAUSES: Record<string, string> = {
  ECONNREFUSED: 'Nothing is listening at that address and port.',
  ECONNRESET: 'The server closed the connection without an answer.',
  ENOTFOUND: 'The host name was not found. Is this computer offline?',
  EAI_AGAIN: 'The host name could not be looked up. Is this computer offline?',
  ENETUNREACH: 'There is no network that leads to the server.',
  EHOSTUNREACH: 'The server cannot be reached.',
};

/** ntfy and mail programs decode `=?…?=` in a heading, which could then hold any character. */
const asHeading = (title: string) => title.replaceAll('=?', '= ?');

/** Node's own client, which follows no redirect and takes a user and a password from the URL. */
async function postJson(
  url: string,
  { token, certificate }: NotifierFields,
  id: string,
  body: object,
  signal: AbortSignal,
) {
  const request = /^https/i.test(url) ? (await import('node:https')).request : plainRequest;
  const headers = {
    'content-type': 'application/json; charset=utf-8',
    'user-agent': 'Wirebench',
    'idempotency-key': id,
    ...(token && { authorization: `Bearer ${token}` }),
  };
  const call = request(url, { method: 'POST', headers, signal, agent: false, ca: certificate || undefined });
  const answer = once(call, 'response');
  call.on('error', () => {}).end(JSON.stringify(body));
  const [response] = (await answer) as [IncomingMessage];
  const { statusCode: status = 0 } = response.destroy();
  if (status >= 200 && status < 300) return;
  const hint = status < 400 ? ' Redirects are not followed, so give the address that it leads to.' : '';
  const mayPass = status >= 500 || [408, 425, 429].includes(status);
  throw new NotSent(
    mayPass ? 'later' : 'refused',
    `The server answered ${[status, STATUS_CODES[status]].join(' ').trim()}.${hint}`,
  );
}

/** As JSON, so that nothing that a device wrote is ever in a header. */
function sendNtfy(notifier: NotifierFields, id: string, { event, title, message }: Message, signal: AbortSignal) {
  const { server, topic } = ntfyAddressIn(notifier.url!)!;
  const { read } = new TextEncoder().encodeInto(message, new Uint8Array(NTFY_BYTES));
  const isBad = event === 'firing' || event === 'rollout-halted';
  const body = {
    topic,
    title: asHeading(title),
    message: read < message.length ? `${message.slice(0, read)}…` : message,
    priority: isBad ? 4 : 3,
    tags: [isBad ? 'warning' : 'white_check_mark'],
    sequence_id: id,
  };
  return postJson(server, notifier, id, body, signal);
}

async function sendEmail(notifier: NotifierFields, id: string, { title, message }: Message, signal: AbortSignal) {
  const { createTransport } = await import('nodemailer');
  const { host, security = 'starttls', port = SMTP_PORTS[security], username, password, from, to } = notifier;
  // Our own, since nodemailer takes no signal, and would look the name up past the system's resolver.
  const connection = new Socket({ signal }).on('error', () => {});
  try {
    await once(connection.connect(port, host!), 'connect');
    const transport = createTransport({
      host,
      port,
      connection,
      secure: security === 'tls',
      requireTLS: security === 'starttls',
      ignoreTLS: security === 'none',
      auth: username ? { user: username, pass: password } : undefined,
      tls: { ca: notifier.certificate || undefined },
    });
    const { rejected } = await transport.sendMail({
      from: { name: 'Wirebench', address: from! },
      to,
      subject: asHeading(title),
      text: message,
      messageId: `<${id}@wirebench.invalid>`,
      headers: { 'Auto-Submitted': 'auto-generated' },
    });
    return rejected?.length ? `The server refused ${rejected.join(', ')}.` : undefined;
  } catch (error) {
    const { responseCode = 0 } = error as { responseCode?: number };
    throw responseCode >= 500 ? new NotSent('refused', messageOf(error)) : error;
  } finally {
    connection.destroy();
  }
}

/** `id` goes with the message, so that whoever gets it twice can tell. */
export async function sendMessage(notifier: NotifierFields, id: string, message: Message, cancel: AbortSignal) {
  const limit = new AbortController();
  const abort = () => limit.abort();
  const timer = setTimeout(abort, TIMEOUT_SECONDS * 1000);
  cancel.addEventListener('abort', abort);
  try {
    if (notifier.type === 'email') return await sendEmail(notifier, id, message, limit.signal);
    if (notifier.type === 'ntfy') await sendNtfy(notifier, id, message, limit.signal);
    else await postJson(notifier.url!, notifier, id, { id, ...message }, limit.signal);
    return undefined;
  } catch (error) {
    if (limit.signal.aborted)
      throw new NotSent('later', `The server did not answer within ${TIMEOUT_SECONDS} seconds.`);
    throw error instanceof NotSent ? error : new NotSent('later', CAUSES[codeOf(error) ?? ''] ?? messageOf(error));
  } finally {
    clearTimeout(timer);
    cancel.removeEventListener('abort', abort);
  }
}
