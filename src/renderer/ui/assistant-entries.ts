import { describeLog } from '@shared/assistant/describe-log';
import { redactor } from '@shared/secrets/redactor';
import { askCommand, type ContextEntry } from './assistant-context';

/** `lines` gives the oldest first. */
export const logEntry = (label: string, lines: () => string[]): ContextEntry => ({
  id: label.toLowerCase().replaceAll(' ', '-'),
  label,
  keep: 'end',
  generate: () => describeLog(lines()),
  generateCommand: () => [
    askCommand('why', 'Find what went wrong', `Going by "${label}", what went wrong, and how do I mend it?`),
  ],
});

/** For whatever a screen has loaded. */
export const dataEntry = (id: string, label: string, data: unknown): ContextEntry | undefined =>
  data === undefined ? undefined : { id, label, generate: () => redactor.json(data) };
