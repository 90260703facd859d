import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { z } from 'zod';
import { labelOf } from '@shared/entities/description';
import type { Access, Fields } from '@shared/entities/entity';
import { pageEntity } from '@shared/entities/low-code';
import type { MenuItem, Workspace } from '@shared/entities/workspace';
import { AppError, invalidFields, notFound } from '@shared/errors';
import type { PageCode, PageLink } from '@shared/low-code/code-items';
import { isAdminRoute, isBuiltInRoute, matchRoute, routeShape } from '@shared/low-code/page-routes';
import { menuItemPath } from '@shared/menu';
import type { SignedInUser } from '@shared/session';
import { validate } from '@shared/validation';
import { permits, requireAccess } from '../../auth/auth';
import type { FeatureContext, Services } from '../../feature';
import type { Actor } from '../../store/record-source';
import type { Build } from '../../user-code/compiler';
import type { CodeKind, Version } from './code-kind';
import type { Objects } from './objects';
import { pageSettings } from './settings-schemas';

type Settings = z.output<typeof pageSettings>;
type Form = z.output<typeof pageEntity.schema>;

const MENU_SECTION = 'My pages';

const routeOf = ({ route, template, name }: Form) => route ?? (template === 'admin' ? `/admin/${name}` : `/${name}`);
const leadsTo = (route: unknown) => (item: MenuItem) =>
  item.type !== 'create' && routeShape(menuItemPath(item)) === routeShape(String(route));
const linksTo = (route: unknown) => (workspace: Workspace) => Object.values(workspace.menu).flat().some(leadsTo(route));

function accessOf({ route, protected: needsUser, permissions }: Settings): Access {
  if (isAdminRoute(route)) return 'admin';
  return permissions.length > 0 ? { groups: permissions } : needsUser ? 'user' : 'public';
}

export class Pages implements CodeKind<Settings, Form> {
  readonly entity = pageEntity;
  readonly target = 'page';
  private readonly live = new Map<string, Version<Settings>>();

  constructor(
    private readonly services: Services,
    private readonly filesFolder: string,
    private readonly objects: Objects,
  ) {}

  /** A page's code goes only to those who may open it. */
  codeAt(address: string, user?: SignedInUser): PageCode {
    const matches = [...this.live].flatMap(([name, version]) => {
      const params = matchRoute(version.settings.route, address);
      return params ? [{ name, version, params }] : [];
    });
    const [best] = matches.sort((a, b) => Object.keys(a.params).length - Object.keys(b.params).length);
    if (!best) throw notFound('404 - Page Not Found.');
    requireAccess(accessOf(best.version.settings), user);
    return { name: best.name, code: best.version.build.code, params: best.params };
  }

  linksFor(user?: SignedInUser): PageLink[] {
    return [...this.live]
      .filter(([, { settings }]) => !settings.route.includes(':') && permits(accessOf(settings), user))
      .map(([name, { settings }]) => ({ name, route: settings.route }))
      .sort((a, b) => a.name.localeCompare(b.name));
  }

  /** A page runs in the browser, so its settings are read from its text. */
  async readSettings(_name: string, { path }: Build): Promise<Settings> {
    const [{ definitionIn, literalValue, NOT_LITERAL, propertyName }, { parseSource, SourceError }] = await Promise.all(
      [import('@shared/source/literals'), import('@shared/source/parse-source')],
    );
    const { properties } = definitionIn(parseSource(await readFile(join(this.filesFolder, path), 'utf8'), path));
    const entries = properties.map((property) => {
      const name = propertyName(property);
      const value =
        name === 'component' || (property.type === 'ObjectProperty' ? literalValue(property.value) : NOT_LITERAL);
      // Anything passed over here, such as a misspelt `protected`, could leave a page open.
      if (name !== undefined && value !== NOT_LITERAL && (name === 'component' || name in pageSettings.shape))
        return [name, value];
      throw new SourceError(
        'A page has a component, and route, protected and permissions written out as plain values',
        property.loc?.start.line,
      );
    });
    const settings = Object.fromEntries(entries) as Fields;
    if (!settings.component) throw new SourceError('The page needs a component');
    return validate(pageSettings, settings);
  }

  start(name: string, version: Version<Settings>, context: FeatureContext): void {
    this.refuseClash(name, version.settings.route);
    this.live.set(name, version);
    context.onDispose(() => this.live.delete(name));
  }

  describe(_name: string, settings?: Settings): Fields {
    return settings ? { ...settings, workspace: this.workspaces.all().find(linksTo(settings.route))?.id } : {};
  }

  templateOf({ template, object = '' }: Form) {
    const name = this.objects.nameOf(object);
    if (template === 'admin' && !this.objects.served.has(name))
      throw invalidFields({ object: ['Choose an object that has a CRUD API'] });
    return { template, object: template === 'admin' ? name : '' };
  }

  readonly defaults = { permissions: [] };

  settingsOf(form: Form): Settings {
    return { route: routeOf(form), protected: form.protected, permissions: form.permissions };
  }

  check(form: Form): void {
    this.refuseClash(form.name, routeOf(form));
    if (!form.workspace) return;
    if (!this.workspaces.get(form.workspace))
      throw invalidFields({ workspace: [`There is no workspace "${form.workspace}"`] });
    if (routeOf(form).includes(':'))
      throw invalidFields({ workspace: ['A route with a :parameter cannot be in a menu'] });
  }

  async afterSave(form: Form, before: Fields | undefined, actor: Actor): Promise<void> {
    const link = { type: 'link', path: routeOf(form) };
    if (before && before.route !== link.path)
      await this.editLinks(before.route, actor, (item) => [{ ...item, ...link }]);
    if (before?.workspace === form.workspace) return;
    if (before?.workspace) await this.editLinks(link.path, actor, () => [], before.workspace);
    const workspace = form.workspace ? this.workspaces.require(form.workspace) : undefined;
    if (!workspace || linksTo(link.path)(workspace)) return;
    const items = [...(workspace.menu[MENU_SECTION] ?? []), { name: labelOf(form.name), icon: 'file', ...link }];
    await this.workspaces.update(workspace.id, { menu: { ...workspace.menu, [MENU_SECTION]: items } }, actor);
  }

  async beforeDelete({ route }: Fields, actor: Actor): Promise<void> {
    if (route) await this.editLinks(route, actor, () => []);
  }

  private get workspaces() {
    return this.services.auth.directory.workspaces;
  }

  private async editLinks(
    route: unknown,
    actor: Actor,
    edit: (item: MenuItem) => MenuItem[],
    only?: unknown,
  ): Promise<void> {
    for (const { id, menu } of this.workspaces.all().filter(linksTo(route))) {
      if (only !== undefined && id !== only) continue;
      const sections = Object.entries(menu).map(
        ([section, items]) => [section, items.flatMap((item) => (leadsTo(route)(item) ? edit(item) : [item]))] as const,
      );
      await this.workspaces.update(
        id,
        {
          menu: Object.fromEntries(sections.filter(([section, items]) => section !== MENU_SECTION || items.length > 0)),
        },
        actor,
      );
    }
  }

  private refuseClash(name: string, route: string): void {
    const other = [...this.live].find(
      ([each, { settings }]) => each !== name && routeShape(settings.route) === routeShape(route),
    );
    if (!other && !isBuiltInRoute(route)) return;
    const message = `The route ${route} belongs to ${other ? `the page "${other[0]}"` : 'Wirebench itself'}. Choose another.`;
    throw new AppError(409, 'route_taken', message, { fieldErrors: { route: [message] } });
  }
}
