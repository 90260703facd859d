import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { z } from 'zod';
import { permits } from '@shared/accounts/permissions';
import { labelOf } from '@shared/entities/description';
import type { Fields } from '@shared/entities/entity';
import { pageEntity } from '@shared/entities/low-code';
import type { MenuItem, Workspace } from '@shared/entities/workspace';
import { AppError, invalidFields, notFound } from '@shared/api/errors';
import { visibilityOf, type PageCode, type PageItem, type PageLink } from '@shared/low-code/code-items';
import { isBuiltInRoute, matchRoute, pageAccess, routeShape } from '@shared/low-code/page-routes';
import { menuItemPath } from '@shared/accounts/menu';
import type { SignedInUser } from '@shared/accounts/session';
import { validate } from '@shared/api/validation';
import { tagsLabel } from '@shared/records/search';
import { requireAccess } from '../../../auth/auth';
import type { FeatureContext, Services } from '../../../feature';
import type { Actor } from '../../../store/record-source';
import type { Build } from '../../../user-code/compiler';
import { closedApiWarning } from '../apis/closed-apis';
import type { CodeKind, Version } from '../code-kind';
import type { MenuLinks } from './menu-links';
import type { Objects } from '../objects/objects';
import { pageSettings } from '../settings-schemas';

type Settings = z.output<typeof pageSettings>;
type Form = z.output<typeof pageEntity.schema>;

const routeOf = ({ route, template, name }: Form) => route ?? (template === 'admin' ? `/admin/${name}` : `/${name}`);

export class Pages implements CodeKind<Settings, Form> {
  readonly entity = pageEntity;
  readonly target = 'page';
  private readonly live = new Map<string, Version<Settings>>();

  constructor(
    private readonly services: Services,
    private readonly filesFolder: string,
    private readonly objects: Objects,
    private readonly links: MenuLinks,
  ) {}

  /** A page's code goes only to those who may open it. */
  codeAt(address: string, user?: SignedInUser): PageCode {
    const best = this.pageAt(address);
    if (!best) throw notFound('404 - Page Not Found.');
    requireAccess(pageAccess(best.version.settings), user);
    return { name: best.name, code: best.version.build.code, params: best.params };
  }

  linksFor(user?: SignedInUser): PageLink[] {
    return [...this.live]
      .filter(([, { settings }]) => !settings.route.includes(':') && permits(pageAccess(settings), user))
      .map(([name, { settings }]) => ({ name, route: settings.route }))
      .sort((a, b) => a.name.localeCompare(b.name));
  }

  /** The menus of someone who is no admin. A group that names no workspace gets them all. */
  menusFor(user: SignedInUser): Workspace[] {
    const isOpen = (item: MenuItem) => {
      if (item.type === 'create') return false;
      const path = menuItemPath(item).replace(/[?#].*/, '');
      // Only the interface knows whom each of its screens is for, so it leaves out the rest.
      if (isBuiltInRoute(path)) return user.permissions.length > 0;
      const page = this.pageAt(path);
      return page && permits(pageAccess(page.version.settings), user);
    };
    return this.workspaces.all().flatMap((workspace) => {
      const sections = Object.entries(workspace.menu)
        .map(([section, items]) => [section, items.filter(isOpen)] as const)
        .filter(([, items]) => items.length > 0);
      const isTheirs = user.workspaces.length === 0 || user.workspaces.includes(workspace.id);
      return isTheirs && sections.length > 0 ? [{ ...workspace, menu: Object.fromEntries(sections) }] : [];
    });
  }

  /** A page runs in the browser, so its settings are read from its text. */
  async readSettings(_name: string, { path }: Build): Promise<Settings> {
    const [{ definitionIn, literalValue, NOT_LITERAL, propertyName }, { parseSource, SourceError }] = await Promise.all(
      [import('@shared/source-code/literals'), import('@shared/source-code/parse-source')],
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

  async start(name: string, version: Version<Settings>, context: FeatureContext): Promise<void> {
    const { route } = version.settings;
    this.refuseClash(name, route);
    this.live.set(name, version);
    context.onDispose(() => this.live.delete(name));
    await this.links.bringBack(route);
    const { lastRoutes } = this.links;
    if (lastRoutes.get(name)?.route === route) return;
    // A full disk must not keep the page from running.
    await lastRoutes
      .commit(() => ({ put: [{ id: name, route }] }))
      .catch((err: unknown) => this.services.log.warn({ err }, `Could not note the route of the page ${name}`));
  }

  describe(name: string, settings?: Settings): Fields {
    if (!settings) return {};
    const warning = closedApiWarning(this.services, this.live.get(name)?.build.code ?? '', pageAccess(settings));
    return { ...settings, workspace: this.links.workspacesWith(settings.route)[0]?.id, warning };
  }

  labelsOf = (item: Fields) => ({
    protected: visibilityOf(item),
    route: (item as Partial<PageItem>).route,
    permissions: tagsLabel((item as Partial<PageItem>).permissions),
  });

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
    const was = before as PageItem | undefined;
    if (was?.route && was.route !== link.path)
      await this.links.edit(was.route, actor, (item) => [{ ...item, ...link }]);
    if (was?.workspace === form.workspace) return;
    if (was?.workspace) await this.links.edit(link.path, actor, () => [], was.workspace);
    if (!form.workspace || this.links.workspacesWith(link.path).some(({ id }) => id === form.workspace)) return;
    await this.links.add(form.workspace, { name: labelOf(form.name), icon: 'file', ...link }, actor);
  }

  async forget(name: string): Promise<void> {
    const route = this.links.lastRoutes.get(name)?.route;
    if (!route) return;
    if (!this.pageAt(route)) await this.links.withdraw(route);
    await this.links.lastRoutes.commit(() => ({ drop: [name] }));
  }

  /** For the pages whose files went while Wirebench was off. */
  async forgetAllBut(files: ReadonlyMap<string, unknown>): Promise<void> {
    for (const { id } of Array.from(this.links.lastRoutes.values())) if (!files.has(id)) await this.forget(id);
  }

  private pageAt(address: string) {
    const matches = [...this.live].flatMap(([name, version]) => {
      const params = matchRoute(version.settings.route, address);
      return params ? [{ name, version, params }] : [];
    });
    return matches.sort((a, b) => Object.keys(a.params).length - Object.keys(b.params).length)[0];
  }

  private get workspaces() {
    return this.services.auth.directory.workspaces;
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
