import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { describeEntity } from '@shared/entities/describe';
import { problemLabel, type CodeItem } from '@shared/low-code/code-items';
import { searchFieldsOf } from '@shared/entities/description';
import type { Entity, Fields } from '@shared/entities/entity';
import { AppError, invalidFields, notFound } from '@shared/api/errors';
import type { ListQuery } from '@shared/api/list-query';
import { queryItems } from '@shared/records/search';
import { validate } from '@shared/api/validation';
import type { Services } from '../../feature';
import { asFields, duplicateId } from '../../store/record-shape';
import type { Actor, ImportTarget, RowError, WritableSource } from '../../store/record-source';
import type { Files } from '../files';
import type { CodeFile, CodeFolder } from './code-folder';

/** A form's values as the text of a file. */
interface Plan {
  form: Fields;
  name: string;
  path: string;
  text: string;
  /** Absent for a new file. */
  before?: { item: Fields; text: string; revision: string };
}

const editor = () => import('@shared/source-code/edit-definition');
const withoutNulls = (fields: Fields) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value != null));

/** A folder of code as a list with forms. The files are the only store: a form edits one, and the item is read back from it. */
export class CodeSource implements WritableSource, ImportTarget {
  readonly entity: Entity;

  constructor(
    private readonly folder: CodeFolder,
    private readonly services: Services,
    private readonly files: Files,
    private readonly sync: () => Promise<void>,
  ) {
    this.entity = folder.kind.entity;
  }

  itemOf({ name, path, version, context, problem, digest, ignored }: CodeFile): CodeItem & Fields {
    const { kind } = this.folder;
    return {
      id: kind.idOf?.(name) ?? name,
      name,
      path,
      ...kind.describe(name, version?.settings),
      ...(ignored && { warning: `${ignored} does not run, since ${path} has the same name. Rename or delete one.` }),
      running: context !== undefined,
      problem,
      _revision: digest,
    };
  }

  list(query: ListQuery) {
    const { files, kind } = this.folder;
    const items = [...files.values()].map((file) => this.itemOf(file));
    const labelsOf = (item: (typeof items)[number]) => ({
      ...kind.labelsOf?.(item),
      problem: item.problem && problemLabel(item.problem, item.running),
    });
    return queryItems(
      query.search ? items.map((item) => ({ ...item, _labels: labelsOf(item) })) : items,
      query,
      searchFieldsOf(describeEntity(this.entity)),
    );
  }

  get(id: string) {
    const file = this.fileOf(id);
    return file && this.itemOf(file);
  }

  read(id: string) {
    const item = this.get(id);
    if (!item) throw notFound(`There is no ${this.entity.singular} "${id}"`);
    return item;
  }

  async create(input: unknown, actor: Actor) {
    return this.carryOut(await this.planNew(asFields(input)), actor);
  }

  async update(id: string, patch: unknown, actor: Actor) {
    return this.carryOut(await this.planChange(id, asFields(patch)), actor);
  }

  async remove(id: string, actor: Actor): Promise<void> {
    const item = this.read(id);
    await this.folder.kind.beforeDelete?.(item, actor);
    await this.files.tree.remove(item.path, actor);
    this.services.events.record(`${this.entity.name}/delete/${item.id}`, actor, { id: item.id });
  }

  async saveMany(
    rows: readonly unknown[],
    actor: Actor,
    { overwrite, dryRun }: { overwrite?: boolean; dryRun?: boolean },
  ): Promise<RowError[]> {
    const errors: RowError[] = [];
    const plans: Plan[] = [];
    for (const [index, row] of rows.entries()) {
      try {
        const fields = asFields(row);
        const plan = await (overwrite && this.get(String(fields.name))
          ? this.planChange(String(fields.name), fields)
          : this.planNew(fields));
        if (plans.some(({ name }) => name.toLowerCase() === plan.name.toLowerCase())) throw duplicateId('name');
        plans.push(plan);
      } catch (error) {
        if (!(error instanceof AppError)) throw error;
        errors.push({ index, error });
      }
    }
    if (errors.length > 0 || dryRun) return errors;
    for (const [index, plan] of plans.entries()) {
      try {
        await this.write(plan, actor);
      } catch (error) {
        for (const written of plans.slice(0, index).reverse()) await this.undo(written, actor);
        if (!(error instanceof AppError)) throw error;
        return [{ index, error }];
      }
    }
    for (const plan of plans) await this.conclude(plan, actor);
    return [];
  }

  /** The file that creating this would write. Throws what the Add form would show. */
  async planNew(input: Fields): Promise<Plan> {
    const { kind, files, path: folderPath } = this.folder;
    const form = validate(this.entity.schema, withoutNulls(input));
    const name = String(form.name);
    // Windows and macOS would take names that differ only in case for one file.
    if ([...files.keys()].some((other) => other.toLowerCase() === name.toLowerCase())) throw duplicateId('name');
    const { template = 'default', object = '' } = kind.templateOf?.(form) ?? {};
    kind.check?.(form);
    const settings = kind.settingsOf(form);
    const extension = kind.target === 'page' ? 'tsx' : 'ts';
    const path = `${folderPath}/${name}.${extension}`;
    const blank = await readFile(
      join(this.services.paths.app, 'resources', 'templates', this.entity.name, `${template}.${extension}`),
      'utf8',
    );
    const text = (await editor()).editDefinition(
      blank.replaceAll('__NAME__', name).replaceAll('__OBJECT__', object),
      path,
      kind.defaults ?? {},
      settings,
    );
    return { form, name, path, text };
  }

  private async planChange(id: string, patch: Fields): Promise<Plan> {
    await this.sync();
    const { kind } = this.folder;
    const item = this.read(id);
    const { name, path } = item;
    const { content = '', revision = '' } = await this.files.tree.view(path);
    if (revision !== item._revision || (patch._revision != null && patch._revision !== revision)) {
      throw new AppError(409, 'conflict', `${path} was changed since you loaded it.`, { details: { current: item } });
    }
    const file = this.fileOf(id)!;
    const current = file.tried?.version?.settings;
    if (!current)
      throw new AppError(
        409,
        'bad_source',
        `Mend ${path} first. ${item.problem?.line ? `Line ${item.problem.line}: ` : ''}${item.problem?.message}`,
      );
    const stated = { name, ...kind.describe(name, current) };
    const form = validate(this.entity.schema, withoutNulls({ ...stated, ...patch }));
    if (form.name !== name) throw invalidFields({ name: ['Cannot be changed here. Rename the file instead'] });
    kind.check?.(form);
    const before = kind.settingsOf(validate(this.entity.schema, withoutNulls(stated)));
    const text = (await editor()).editDefinition(content, path, before, kind.settingsOf(form));
    return { form, name, path, text, before: { item, text: content, revision } };
  }

  private async carryOut(plan: Plan, actor: Actor) {
    await this.write(plan, actor);
    await this.conclude(plan, actor);
    return this.read(plan.name);
  }

  /** A form never leaves a file that cannot run. */
  private async write(plan: Plan, actor: Actor): Promise<void> {
    if (plan.text === plan.before?.text) return;
    await this.files.tree.save(plan.path, plan.text, plan.before?.revision ?? null, actor);
    const { error } = this.folder.files.get(plan.name) ?? {};
    if (!error) return;
    await this.undo(plan, actor);
    throw error;
  }

  private async undo({ path, before }: Plan, actor: Actor): Promise<void> {
    if (before) await this.files.tree.save(path, before.text, undefined, actor);
    else await rm(join(this.files.tree.root, path), { force: true }).then(this.sync);
  }

  private async conclude({ form, name, before }: Plan, actor: Actor): Promise<void> {
    await this.folder.kind.afterSave?.(form, before?.item, actor);
    const { id, path } = this.read(name);
    this.services.events.record(`${this.entity.name}/${before ? 'update' : 'create'}/${id}`, actor, { id, path });
  }

  /** By id or by name. */
  private fileOf(id: string): CodeFile | undefined {
    const { files, kind } = this.folder;
    return [...files.values()].find(({ name }) => kind.idOf?.(name) === id) ?? files.get(id);
  }
}
