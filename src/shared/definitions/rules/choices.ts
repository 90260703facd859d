import type { Params } from '../part';
import type { Field } from '../esphome/field';

/** A line of a picker. */
export interface Choice {
  group: string;
  title: string;
  /** Beside the title, and searched like it. */
  hint: string;
  /** More words that find it. */
  words?: string;
  /** Why it cannot be picked. */
  needs?: string;
}

/** Those that have every word, as the start of one of theirs. Groups keep their order, and within each titles come first. */
export function searchChoices<T extends Choice>(choices: T[], text: string): T[] {
  const wordsIn = (words: string) => words.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const wanted = wordsIn(text);
  const has = (words: string) => {
    const own = wordsIn(words);
    return wanted.every((word) => own.some((each) => each.startsWith(word)));
  };
  const found = choices.filter(({ title, hint, words }) => has(`${title} ${hint} ${words ?? ''}`));
  // What was typed in full, such as "if" or "delay", is what was meant.
  const isExact = ({ title, hint }: T) => [title, hint].some((each) => wordsIn(each).join() === wanted.join());
  const exact = wanted.length > 0 ? found.filter(isExact) : [];
  const groups = [...new Set([...exact, ...found].map(({ group }) => group))];
  const rank = (choice: T) =>
    groups.indexOf(choice.group) * 3 + (exact.includes(choice) ? 0 : has(choice.title) ? 1 : 2);
  return found
    .map((choice) => ({ choice, rank: rank(choice) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ choice }) => choice);
}

/** A value to start from, so that what was just added is whole. What has none is left for its form to ask. */
export function firstValue(field: Field, idOfClass: (wanted?: string) => string | undefined): unknown {
  if (field.kind === 'group' || field.kind === 'trigger') return firstSettings(field, idOfClass);
  if (field.kind === 'actions' || field.kind === 'conditions') return [];
  if (field.kind === 'ref') return idOfClass(field.class);
  if (field.example !== undefined) return field.example;
  if (field.kind === 'integer' || field.kind === 'number') return field.min ?? 0;
  if (field.kind === 'choice') return field.options?.[0];
  return { boolean: true, duration: '1s' }[field.kind as string];
}

export function firstSettings(group: Field, idOfClass: (wanted?: string) => string | undefined): Params {
  const alternatives = [...(group.exactlyOne ?? []), ...(group.someOf ?? [])].map(([first]) => first);
  const asked = (group.keys ?? []).filter(({ key, required }) => required || alternatives.includes(key));
  const values = asked.map((field) => [field.key, firstValue(field, idOfClass)]);
  return Object.fromEntries(values.filter(([, value]) => value !== undefined));
}
