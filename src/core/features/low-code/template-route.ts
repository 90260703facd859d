import { notFound } from '@shared/api/errors';
import { joinPath } from '@shared/files/files';
import type { FeatureContext } from '../../feature';
import { writableFields } from '../../http/entity-routes';
import type { Files } from '../files';
import type { CodeSource } from './code-source';

/** `options` are the fields of that kind's Add form. `path` is the folder of a file or folder; code has its fixed place. */
export function addTemplateRoute(context: FeatureContext, sources: CodeSource[], { tree }: Files): void {
  context.route('POST templates/:type', ({ param, body: { name, data }, actor }) => {
    const type = param('type').toLowerCase().replace(/s$/, '');
    if (type === 'file') return tree.save(joinPath(data.path, name), String(data.options.content ?? ''), null, actor);
    if (type === 'folder') return tree.makeFolder(joinPath(data.path, name), actor);
    const source = sources.find(({ entity }) => entity.name === `${type}s`);
    if (!source)
      throw notFound(`There is no template "${param('type')}". There are: object, api, page, task, file, folder`);
    return source.create(writableFields(source.entity, { ...data.options, name }), actor);
  });
}
