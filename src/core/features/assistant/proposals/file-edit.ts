import { diffArrays } from 'diff';
import { z } from 'zod';
import { SECRET_MASK } from '@shared/entities/entity';
import { AppError, badRequest } from '@shared/api/errors';
import { lineEndOf } from '@shared/source-code/parse-source';
import { checkText, publicWarnings } from './code-check';
import { definePlanner, diffOf, MOST_CHANGED_LINES, tooManyChanges } from './plan';

const edit = z.object({
  find: z.string().describe('Exact text that occurs once. Empty to append'),
  replace: z.string(),
});

const unixLines = (text: string) => text.replaceAll('\r\n', '\n');

function withEdit(text: string, { find, replace }: z.output<typeof edit>): string {
  if (find === '') return text + unixLines(replace);
  const pieces = text.split(unixLines(find));
  if (pieces.length === 2) return pieces.join(unixLines(replace));
  const fault =
    pieces.length === 1 ? 'is not in the file. Copy it exactly' : `occurs ${pieces.length - 1} times. Give more of it`;
  throw badRequest(`${JSON.stringify(find.slice(0, 200))} ${fault}`);
}

/** The model edits a copy without secrets. Each line that it leaves alone is taken from the original, byte for byte. */
function carriedOver(original: string, shown: string, edited: string): string {
  const linesOf = (text: string) => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const originals = linesOf(original);
  const runs = diffArrays(linesOf(shown), linesOf(edited), { maxEditLength: MOST_CHANGED_LINES });
  if (!runs) throw tooManyChanges();
  let at = 0;
  const pieces = runs.map(({ added, removed, count, value }) => {
    if (!added) {
      at += count;
      return removed ? '' : originals.slice(at - count, at).join('');
    }
    if (value.some((line) => line.includes(SECRET_MASK))) {
      throw badRequest(
        `A line with ${SECRET_MASK} holds a hidden secret. Leave it exactly as and where it is, or delete it`,
      );
    }
    return value.join('').replaceAll('\n', lineEndOf(original));
  });
  return pieces.join('');
}

const faultOf = (check: Promise<void>) =>
  check.then(
    () => undefined,
    (error: unknown) => (error instanceof AppError ? error : Promise.reject(error)),
  );

export const fileEditPlanner = definePlanner({
  kind: 'edit',
  name: 'propose_edit',
  description: 'Proposes edits of the open file, each by finding and replacing text.',
  input: z.object({ edits: z.array(edit).min(1).max(100) }),
  isOffered: ({ open }) => open.file !== undefined,
  // One proposal, so that Apply and Undo each take all of an answer's edits.
  join: (earlier, later) => ({ edits: [...earlier.edits, ...later.edits] }),
  async plan({ edits }, { open: { file }, redactor, files }) {
    if (!file) throw badRequest('The file is no longer open');
    const { path } = file;
    const mark = file.text.startsWith('\ufeff') ? '\ufeff' : '';
    const before = file.text.slice(mark.length);
    const shown = unixLines(redactor.text(before, path));
    const after = carriedOver(before, shown, edits.reduce(withEdit, shown));
    const fault = await faultOf(checkText(files.tree.root, path, after));
    const wasBroken = (await faultOf(checkText(files.tree.root, path, before))) !== undefined;
    // A file that is broken already may be mended in steps.
    if (fault && !wasBroken) throw fault;
    const wasPublic = !wasBroken && publicWarnings(path, before).length > 0;
    return {
      title: `Edit ${path}`,
      target: path,
      diff: diffOf(before, after),
      warnings: fault ? [`The file still has a fault. ${fault.message}`] : wasPublic ? [] : publicWarnings(path, after),
      effect: 'Changes the text in the editor, unsaved.',
      carryOut: () => ({ message: 'Applied to the editor', change: { text: mark + after } }),
    };
  },
});

/** For a model without tools: the code block of its answer, in place of the selection or of the whole file. */
export function editFromAnswer(answer: string, shown: string, selection?: { fromLine: number; toLine: number }) {
  const block = /^(`{3,})[^\n`]*\n(.*?)^\1\s*$/ms.exec(unixLines(answer))?.[2];
  if (block === undefined) throw badRequest('The answer has no fenced code block');
  const whole = unixLines(shown.replace(/^\ufeff/, ''));
  if (!selection) return { edits: [{ find: whole, replace: block }] };
  const lines = whole.split('\n');
  const replaced = lines.toSpliced(
    selection.fromLine - 1,
    selection.toLine - selection.fromLine + 1,
    block.replace(/\n$/, ''),
  );
  return { edits: [{ find: whole, replace: replaced.join('\n') }] };
}
