import { z } from 'zod';
import { SECRET_MASK, type Fields } from '@shared/entities/entity';
import { AppError, badRequest } from '@shared/api/errors';
import { encodeFilePath } from '@shared/files/files';
import { keysSchema, keysToWire } from '@shared/low-code/keys';
import { definitionIn, propertyName } from '@shared/source-code/literals';
import { parseSource } from '@shared/source-code/parse-source';
import { validate } from '@shared/api/validation';
import { isPlainObject } from '@shared/values';
import { writableFields } from '../../../http/entity-routes';
import { changedSince } from '../../../store/record-shape';
import { checkText, publicWarnings, statedIn } from './code-check';
import { definePlanner, diffOf } from './plan';

const DESCRIPTION = `Proposes a new object, API, page or task, from fields or else as the whole code of its file.
object: fields {"keys":{"title":{"type":"string"},"note":{"type":"string","modifiers":[{"name":"optional"}]}}}
api: fields {"template":"automatic-crud","object":"NAME"}, or code: import { defineApi } from 'wirebench'; export default defineApi({ routes: { 'GET /api/v1/x': ({ query }) => 1 } })
page: fields {"template":"admin","object":"NAME"}, or code: import { definePage } from 'wirebench/ui'; export default definePage({ route: '/x', component: () => <p /> })
task: code: import { defineTask, collections, devices } from 'wirebench'; export default defineTask({ schedule: '0 7 * * *', async run() {} })
An object must be applied before its API can be proposed, and the API before an admin page.`;

const REQUIRED: Record<string, string> = { object: 'keys', page: 'component', task: 'run' };

/** The Add form's values that the code states as plain data, so that they can pass the form's checks. */
function formOf(kind: string, code: string, path: string): Fields {
  const { properties } = definitionIn(parseSource(code, path));
  const required = REQUIRED[kind];
  if (required && !properties.some((each) => propertyName(each) === required || each.type === 'SpreadElement')) {
    throw badRequest(`The definition needs "${required}"`);
  }
  const stated = statedIn(code, path);
  const wire = (keys: unknown) => keys && keysToWire(validate(keysSchema, keys));
  return {
    ...stated,
    keys: wire(stated.keys),
    params: wire(stated.params),
    ...(isPlainObject(stated.access) && { access: 'groups', groups: stated.access.groups }),
    template: kind === 'api' ? (stated.object ? 'automatic-crud' : 'empty') : undefined,
  };
}

export const newCodePlanner = definePlanner({
  kind: 'code',
  name: 'propose_code',
  description: DESCRIPTION,
  input: z.object({
    kind: z.enum(['object', 'api', 'page', 'task']),
    name: z.string(),
    fields: z.record(z.string(), z.unknown()).optional(),
    code: z.string().optional(),
  }),
  async plan({ kind, name, fields = {}, code }, { lowCode, files: { tree }, actor }) {
    const source = lowCode[`${kind}s`];
    if (code && Object.keys(fields).length > 0) throw badRequest('Give fields or code, not both');
    if (code?.includes(SECRET_MASK)) throw badRequest(`${SECRET_MASK} stands for a hidden secret and cannot be used`);
    const given = code ? formOf(kind, code, kind === 'page' ? 'new.tsx' : 'new.ts') : fields;
    const form = writableFields(source.entity, { ...given, name });
    const planned = await source.planNew(form);
    const { path } = planned;
    if (code) await checkText(tree.root, path, code);
    const text = code ? code.replace(/\n?$/, '\n') : planned.text;

    return {
      title: `Create the ${source.entity.singular} ${planned.name}`,
      target: path,
      diff: diffOf('', text),
      warnings: publicWarnings(path, text),
      effect:
        `Saves ${path}, which then runs ${kind === 'page' ? "in each visitor's browser" : 'on this computer'}.` +
        (planned.form.workspace ? ` Adds it to the menu of ${String(planned.form.workspace)}.` : ''),
      async carryOut() {
        if (!code) await source.create(form, actor);
        else {
          await tree.save(path, text, null, actor);
          const { problem } = source.read(planned.name);
          if (problem) {
            // Like a form, it leaves no file that cannot run.
            await tree.remove(path, actor);
            throw new AppError(400, 'bad_source', `It does not run, so it was moved to the trash: ${problem.message}`);
          }
        }
        const { _revision } = source.read(planned.name);
        async function undo() {
          if (source.read(planned.name)._revision !== _revision) throw changedSince('file', undefined);
          await source.remove(planned.name, actor);
        }
        return { message: 'Created', link: `/admin/files/${encodeFilePath(path)}`, undo };
      },
    };
  },
});
