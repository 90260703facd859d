import { z } from 'zod';
import type { Part } from '../definitions/part';

/** Of all messages and context entries of one request, and again of the open file. */
export const MAX_REQUEST_CHARACTERS = 1_000_000;
export const MAX_CONTEXT_ENTRIES = 100;

const textParts = z
  .array(z.object({ type: z.literal('text'), text: z.string() }))
  .transform((parts) => parts.map(({ text }) => text).join('\n'));

const messageSchema = z.object({
  role: z.enum(['system', 'user', 'assistant']),
  content: z.union([z.string(), textParts], 'Must be text'),
});

const contextEntrySchema = z.object({
  id: z.string().min(1).max(300),
  text: z.string(),
  keep: z.enum(['start', 'end']).optional().meta({ description: 'The part that stays if the text must be cut' }),
  file: z.string().max(1000).optional().meta({ description: 'The file that it quotes, for finding its secrets' }),
});

const line = z.int().min(1);

export const openSchema = z
  .object({
    definition: z.record(z.string(), z.unknown()).optional(),
    file: z
      .object({
        path: z.string().min(1).max(1000),
        text: z.string().max(MAX_REQUEST_CHARACTERS),
        selection: z.object({ fromLine: line, toLine: line }).optional(),
      })
      .optional(),
  })
  .default({})
  .meta({ description: 'Unsaved work in an editor, for checking proposals against. It is not sent to the model' });

export const previewSchema = z.object({
  messages: z.array(messageSchema).max(1000).default([]),
  context: z.array(contextEntrySchema).max(MAX_CONTEXT_ENTRIES).default([]),
  open: openSchema,
  mode: z
    .enum(['chat', 'search', 'code'])
    .default('chat')
    .meta({ description: '`search` asks no model; `code` asks for an edit of the open file' }),
});

export const questionSchema = previewSchema.refine(
  ({ messages }) => messages.at(-1)?.role === 'user' && messages.at(-1)!.content.trim() !== '',
  { path: ['messages'], error: 'Must end with a question, such as {"role": "user", "content": "…"}' },
);

export type Question = z.output<typeof previewSchema>;
export type Message = Question['messages'][number];
export type ContextText = Question['context'][number];
export type OpenWork = Question['open'];

/** What did not fit the budget. */
export interface LeftOut {
  entries: { id: string; characters: number }[];
  messages: number;
}

/** All that a question would send to the model. */
export interface Preview {
  instructions: string;
  context: { id: string; text: string }[];
  messages: Message[];
  tools: { name: string; description: string; parameters: unknown }[];
  budget: number;
  leftOut: LeftOut;
}

export interface AssistantStatus {
  /** Absent while no model is set up. */
  connection?: { provider: string; address: string; model: string; tools: boolean };
  /** The environment variables that override the settings. */
  overrides: string[];
}

export interface ConnectionReport {
  model: string;
  milliseconds: number;
}

export interface DiffLine {
  /** `gap` stands for unchanged lines that are not shown. */
  kind: 'added' | 'removed' | 'same' | 'gap';
  text: string;
}

export interface Proposal {
  id: string;
  kind: 'parts' | 'code' | 'edit' | 'record' | 'action';
  title: string;
  diff: DiffLine[];
  warnings: string[];
  /** What applying it does. */
  effect: string;
  /** An earlier proposal of the same answer, which this one includes. */
  replaces?: string;
}

/** A change that the page makes, since only it holds the unsaved work. */
export type EditorChange = { parts: Part[] } | { text: string };

export interface Applied {
  message: string;
  link?: string;
  change?: EditorChange;
  /** It was saved, and the core can take it back. */
  canUndo?: boolean;
}

export interface SearchResult {
  source: 'docs' | 'resource' | 'page';
  title: string;
  excerpt: string;
  /** The whole section of the docs, as Markdown. */
  text?: string;
  link?: string;
}

/** An answer is a stream of these. The last is `done` or `error`. */
export type AnswerEvent =
  | { type: 'left-out'; leftOut: LeftOut }
  | { type: 'text'; text: string }
  | { type: 'tool'; name: string; input: unknown; output: string; failed: boolean }
  | { type: 'proposal'; proposal: Proposal }
  | { type: 'search-results'; note: string; results: SearchResult[] }
  | { type: 'error'; code: string; error: string }
  | { type: 'done' };

export const PRODUCT =
  'Wirebench is an open-source, TypeScript-based CMS and low-code platform with visual programming, a code editor, ' +
  'an AI assistant and hot reload. It takes an ESP32 or ESP8266 from a bare board to a managed device: a definition ' +
  'wires parts to pins and generates ESPHome YAML; a device uses a definition, is compiled and flashed, and talks ' +
  'MQTT under its own name. Objects, APIs, pages and tasks are TypeScript files under custom/.';
