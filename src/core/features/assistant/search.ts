import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import MiniSearch from 'minisearch';
import type { SearchResult } from '@shared/assistant/protocol';
import { LOCAL_RESOURCE_PREFIX, type Resource } from '@shared/entities/resource';
import { encodeFilePath } from '@shared/files/files';

interface Passage {
  title: string;
  text: string;
}

const EXCERPT = 220;
const MOST_TERMS = 30;
const STOP_WORDS = new Set(
  'a an and are can do does for how i in is it me my of on or the this to what when where which why with you'.split(
    ' ',
  ),
);

/** Enough of a stem for "flashing", "flashed" and "flashes" to meet. */
const stemOf = (word: string) => word.toLowerCase().replace(/(?<=\w{3})(ing|ed|es|s|e)$/, '');

function indexOf<T extends Passage>(passages: T[]) {
  const index = new MiniSearch({
    fields: ['title', 'text'],
    tokenize: (text) => text.replace(/\bwi-fi\b/gi, 'wifi').split(/[^\p{L}\p{N}]+/u),
    processTerm: (term) => (STOP_WORDS.has(term.toLowerCase()) ? null : stemOf(term)),
    searchOptions: { boost: { title: 3 }, prefix: (term) => term.length > 3, fuzzy: (term) => term.length > 5 && 1 },
  });
  index.addAll(passages.map(({ title, text }, id) => ({ id, title, text })));
  return (query: string) =>
    index.search(query.slice(0, 1000).split(/\s+/, MOST_TERMS).join(' ')).map(({ id, terms }) => ({
      ...passages[id as number]!,
      excerpt: excerptOf(passages[id as number]!.text, terms),
    }));
}

/** The paragraph or table row that has the most of the terms, as plain text. */
function excerptOf(text: string, terms: string[]): string {
  const pieces = text.split(/\n\s*\n|\n(?=[|-]|\d\. )/).filter((piece) => /\w/.test(piece));
  const score = (piece: string) => terms.filter((term) => piece.toLowerCase().includes(term)).length;
  const best = pieces.reduce((winner, piece) => (score(piece) > score(winner) ? piece : winner), pieces[0] ?? '');
  const plain = best
    .replace(/\]\([^)]*\)|```\w*|[`*[]/g, '')
    .replace(/^[|\s-]+|[|\s]+$/g, '')
    .replace(/\s*\|\s*/g, ' · ')
    .replace(/\s+/g, ' ');
  return plain.length > EXCERPT ? `${plain.slice(0, EXCERPT)}…` : plain;
}

function sectionsOf(markdown: string): Passage[] {
  const sections: Passage[] = [];
  let isInCode = false;
  for (const line of markdown.split(/\r?\n/)) {
    if (line.startsWith('```')) isInCode = !isInCode;
    const heading = isInCode ? undefined : /^#{1,3} (.+)/.exec(line)?.[1]?.replaceAll('`', '');
    if (heading) sections.push({ title: sections[0] ? `${sections[0].title} › ${heading}` : heading, text: '' });
    else if (sections.length > 0) sections.at(-1)!.text += `${line}\n`;
  }
  return sections.map(({ title, text }) => ({ title, text: text.trim() })).filter(({ text }) => text);
}

/** Each declaration that users' code can import, with its comment. */
const declarationsOf = (types: string): Passage[] =>
  types.split(/\r?\n\r?\n(?= {2}(?:\/\*\*|export)|\/\*\*)/).flatMap((text) => {
    const names = [...text.matchAll(/export \w+ (\w+)/g)].map(([, name]) => name);
    return names.length > 0
      ? { title: `Code API › ${names.join(', ')}`, text: `\`\`\`ts\n${text.replace(/^ {2}/gm, '')}\n\`\`\`` }
      : [];
  });

async function indexDocs(appFolder: string) {
  const folder = join(appFolder, 'docs');
  const names = (await readdir(folder)).filter((name) => name.endsWith('.md'));
  const pages = await Promise.all(names.map((name) => readFile(join(folder, name), 'utf8')));
  const types = await readFile(join(appFolder, 'resources', 'user-code', 'wirebench.d.ts'), 'utf8');
  return indexOf([...pages.flatMap(sectionsOf), ...declarationsOf(types)]);
}

const docsIndexes = new Map<string, Awaited<ReturnType<typeof indexDocs>>>();

export async function searchDocs(appFolder: string, query: string): Promise<SearchResult[]> {
  if (!docsIndexes.has(appFolder)) docsIndexes.set(appFolder, await indexDocs(appFolder));
  return docsIndexes.get(appFolder)!(query).map((found) => ({ source: 'docs', ...found }));
}

/** Resources that are tagged with a word of the page's entries, such as `devices`, come first. */
function searchResources(resources: Resource[], query: string, entryIds: string[]): SearchResult[] {
  const pageWords = new Set(entryIds.flatMap((id) => id.split(/[:/]/)).map(stemOf));
  const passages = resources.map(({ name, description, tags, url }) => ({
    title: name,
    text: `${description}\n\n${tags.join(', ')}`,
    link: url.startsWith(LOCAL_RESOURCE_PREFIX) ? `/admin/${encodeFilePath(url)}` : url,
    isOfPage: tags.some((tag) => pageWords.has(stemOf(tag))),
  }));
  return indexOf(passages)(query)
    .sort((a, b) => Number(b.isOfPage) - Number(a.isOfPage))
    .map(({ title, excerpt, link }) => ({ source: 'resource', title, excerpt, link }));
}

/** What answers when no model does. */
export async function searchEverything(
  query: string,
  {
    appFolder,
    resources,
    context,
  }: { appFolder: string; resources: Resource[]; context: { id: string; text: string }[] },
): Promise<SearchResult[]> {
  const lines = context
    .filter(({ id }) => id !== 'root')
    .flatMap(({ id, text }) => text.split('\n').map((line) => ({ id, title: '', text: line })));
  return [
    ...(await searchDocs(appFolder, query)).slice(0, 4),
    ...searchResources(
      resources,
      query,
      context.map(({ id }) => id),
    ).slice(0, 3),
    ...indexOf(lines)(query)
      .slice(0, 2)
      .map(({ id, excerpt }): SearchResult => ({ source: 'page', title: id, excerpt })),
  ];
}
