import type { ContextText, LeftOut, Message } from './protocol';

const noteOf = (characters: number) => `[${characters} characters left out]`;

/** At most `limit` characters, a note of what is missing included. It cuts between lines where it can. */
export function cut(text: string, limit: number, keep: ContextText['keep'] = 'start') {
  if (text.length <= limit) return { text, leftOut: 0 };
  const room = limit - noteOf(text.length).length - 1;
  if (room <= 0) return { text: '', leftOut: text.length };
  let kept: string;
  if (keep === 'start') {
    const lineEnd = text.lastIndexOf('\n', room);
    kept = text.slice(0, lineEnd > room / 2 ? lineEnd : room).replace(/\p{Cs}$/u, '');
  } else {
    const lineStart = text.indexOf('\n', text.length - room - 1) + 1;
    const isNear = lineStart > 0 && text.length - lineStart > room / 2;
    kept = text.slice(isNear ? lineStart : text.length - room).replace(/^\p{Cs}/u, '');
  }
  const leftOut = text.length - kept.length;
  return { text: keep === 'start' ? `${kept}\n${noteOf(leftOut)}` : `${noteOf(leftOut)}\n${kept}`, leftOut };
}

/** Short entries go whole, and the long ones share what is left evenly, so that a log cannot crowd out the rest. */
export function fitContext(entries: ContextText[], budget: number) {
  const fitted = new Map<ContextText, ReturnType<typeof cut>>();
  let left = budget;
  for (const entry of entries.toSorted((a, b) => a.text.length - b.text.length)) {
    const share = cut(entry.text, Math.floor(left / (entries.length - fitted.size)), entry.keep);
    fitted.set(entry, share);
    left -= share.text.length;
  }
  const all = entries.map((entry) => ({ id: entry.id, ...fitted.get(entry)! }));
  const leftOut: LeftOut['entries'] = all.flatMap(({ id, leftOut: characters }) =>
    characters > 0 ? { id, characters } : [],
  );
  return { context: all.flatMap(({ id, text }) => (text ? { id, text } : [])), leftOut };
}

/** The latest messages that fit, starting with a question. */
export function fitMessages(messages: Message[], budget: number): Message[] {
  let first = messages.length;
  let left = budget;
  while (first > 0 && messages[first - 1]!.content.length <= left) left -= messages[--first]!.content.length;
  while (first < messages.length && messages[first]!.role !== 'user') first++;
  return messages.slice(first);
}
