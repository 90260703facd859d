import type { TopicEntry } from './message-feed';

/** One line of the topic tree. */
export interface TopicRow {
  path: string;
  name: string;
  depth: number;
  entry?: TopicEntry;
  /** How many topics lie beneath it. */
  beneath: number;
  open: boolean;
}

const byName = new Intl.Collator('en', { numeric: true }).compare;

/** The visible lines of the tree. A closed branch is counted but never split or sorted. */
export function topicRows(
  entries: TopicEntry[],
  isOpen: (path: string) => boolean,
  prefix = '',
  depth = 0,
  rows: TopicRow[] = [],
): TopicRow[] {
  const branches = new Map<string, { entry?: TopicEntry; beneath: TopicEntry[] }>();
  for (const entry of entries) {
    const { topic } = entry.last;
    const slash = topic.indexOf('/', prefix.length);
    const name = topic.slice(prefix.length, slash < 0 ? undefined : slash);
    let branch = branches.get(name);
    if (!branch) branches.set(name, (branch = { beneath: [] }));
    if (slash < 0) branch.entry = entry;
    else branch.beneath.push(entry);
  }
  for (const name of [...branches.keys()].sort(byName)) {
    const { entry, beneath } = branches.get(name)!;
    const path = prefix + name;
    const open = beneath.length > 0 && isOpen(path);
    rows.push({ path, name, depth, entry, beneath: beneath.length, open });
    if (open) topicRows(beneath, isOpen, `${path}/`, depth + 1, rows);
  }
  return rows;
}
