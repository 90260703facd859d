import type { z } from 'zod';
import { keepsOwnRights, type Audience } from '@shared/accounts/permissions';
import { describeEntity } from '@shared/entities/describe';
import type { Fields } from '@shared/entities/entity';
import { apiEntity } from '@shared/entities/low-code';
import { invalidFields } from '@shared/api/errors';
import { audienceOf, AUTO_API } from '@shared/low-code/code-items';
import { validate } from '@shared/api/validation';
import type { FeatureContext } from '../../../feature';
import { entityRoutes } from '../../../http/entity-routes';
import type { Route } from '../../../http/route';
import type { Build } from '../../../user-code/compiler';
import type { Threads } from '../../../user-code/threads';
import { ApiThread } from './api-thread';
import { accessOfForm, formOfAccess, type CodeKind, type Reporter, type Version } from '../code-kind';
import { CustomStorage } from '../objects/custom-storage';
import type { Objects } from '../objects/objects';
import { apiSettings } from '../settings-schemas';

export type ApiSettings = z.output<typeof apiSettings> & { needsThread: boolean };
type Form = z.output<typeof apiEntity.schema>;

export class Apis implements CodeKind<ApiSettings, Form> {
  readonly entity = apiEntity;
  readonly target = 'thread';
  private readonly routes = new Map<string, { method: string; path: string }[]>();

  constructor(
    private readonly threads: Threads,
    private readonly objects: Objects,
  ) {}

  async readSettings(_name: string, build: Build): Promise<ApiSettings> {
    const probed = await this.threads.probe(build);
    const settings = validate(apiSettings, probed.settings);
    // Automatic CRUD alone runs none of the user's code.
    const needsThread = Boolean(
      probed.leftRunning || settings.setup || settings.storage || Object.keys(settings.routes).length > 0,
    );
    return { ...settings, needsThread };
  }

  async start(
    name: string,
    { build, settings }: Version<ApiSettings>,
    context: FeatureContext,
    reporter: Reporter,
  ): Promise<void> {
    // Bound late: the thread starts only once its routes are accepted.
    const call: ApiThread['call'] = (...args) => thread.call(...args);
    const own = Object.keys(settings.routes).map((key) => customRoute(key, name, settings.access, call));
    const routes = [...(settings.object ? this.crudRoutes(settings, context, call) : []), ...own];
    for (const route of routes) context.userRoute(route);
    this.routes.set(
      name,
      routes.filter(({ path }) => path.startsWith('/api/')).map(({ method, path }) => ({ method, path })),
    );
    context.onDispose(() => this.routes.delete(name));
    if (!settings.needsThread || !context.services.listening) return;

    const thread = new ApiThread(this.threads, build, { user: `api:${name}`, from: 'code' }, reporter);
    context.onDispose(() => thread.stop());
    await thread.begun();
  }

  describe(name: string, settings?: ApiSettings): Fields {
    if (!settings) return {};
    const { object, type = 'Custom', access } = settings;
    return { type: object ? AUTO_API : type, object, ...formOfAccess(access), routes: this.routes.get(name) ?? [] };
  }

  labelsOf = (item: Fields) => ({ access: audienceOf(item), serves: [item.type ?? '', item.object ?? ''].map(String) });

  templateOf(form: Form) {
    const isCrud = form.template.endsWith('-crud');
    if (isCrud && !form.object) throw invalidFields({ object: ['Choose the object that it serves'] });
    if (!isCrud) form.object = undefined;
    return { template: form.template, object: this.settingsOf(form).object };
  }

  settingsOf(form: Form) {
    return { object: form.object && this.objects.nameOf(form.object), access: accessOfForm(form) };
  }

  check({ object }: Form): void {
    if (object) this.objects.collectionOf(object);
  }

  private crudRoutes(
    { object, access, storage }: ApiSettings,
    context: FeatureContext,
    call: ApiThread['call'],
  ): Route[] {
    const collection = this.objects.collectionOf(object!);
    const { entity } = collection;
    const { sources } = context.services;
    const key = entity.name.toLowerCase();
    if (this.objects.served.has(entity.name))
      throw invalidFields({ object: [`The object "${entity.name}" has a CRUD API already`] });
    const source = storage
      ? new CustomStorage(entity, (method, argument) => call('storage', [method, argument]), context.services)
      : collection;
    this.objects.served.set(entity.name, access);
    sources.set(key, source);
    context.onDispose(() => {
      this.objects.served.delete(entity.name);
      if (sources.get(key) === source) sources.set(key, collection);
    });
    const description: Route = {
      method: 'GET',
      path: `/adminapi/v1/descriptions/${entity.name}`,
      summary: `The schema and names of ${entity.plural}, from which their screen is drawn`,
      handle: () => describeEntity(entity),
    };
    return [...entityRoutes(source, `/api/v1/${entity.name}`), description].map((route) => ({ ...route, access }));
  }
}

function customRoute(key: string, api: string, access: Audience, call: ApiThread['call']): Route {
  const [method, path] = key.split(' ') as [Route['method'], string];
  const names = [...path.matchAll(/:(\w+)/g)].map(([, name]) => name!);
  return {
    method,
    path,
    access,
    summary: `From the API "${api}"`,
    handle({ param, query, body, user, actor }) {
      const request = {
        params: Object.fromEntries(names.map((name) => [name, param(name)])),
        query,
        body,
        user: user && { username: user.username, type: user.type, admin: user.admin, permissions: user.permissions },
      };
      return call('route', [key, request], keepsOwnRights(access, user) ? actor : undefined);
    },
  };
}
