import type { Logger } from 'pino';
import type { WebSocket } from 'ws';
import type { z } from 'zod';
import type { RouteSpec } from '@shared/api/route-spec';
import type { RouteKey } from '@shared/api/route-types';
import { routes } from '@shared/api/routes';
import { qualifiedName, type Entity, type Fields } from '@shared/entities/entity';
import { Redactor } from '@shared/secrets/redactor';
import type { Auth } from './auth/auth';
import { sourceFor } from './auth/member-view';
import type { Broker } from './broker/broker';
import type { Bus } from './broker/bus';
import type { Clock } from './clock';
import type { EventLog } from './events/event-log';
import { entityHandlers } from './http/entity-routes';
import { routeOf, type Handler, type Route } from './http/route';
import type { Router } from './http/router';
import type { CollectionHooks } from './store/collection-hooks';
import type { StoredSecrets } from './stored-secrets';
import type { Collection } from './store/collection';
import type { RecordSource, TrashBin, WritableSource } from './store/record-source';
import type { Settings, SettingsSection } from './store/settings';
import type { Store } from './store/store';

/** The infrastructure that every feature stands on. */
export interface Services {
  /** `data` is the user's data folder; `app` is the read-only folder with `resources/` and `docs/`. */
  paths: { data: string; app: string; starterRecords: string };
  log: Logger;
  store: Store;
  clock: Clock;
  settings: Settings;
  /** Takes secrets out of whatever is shown or logged. It knows the stored ones by their value. */
  redactor: Redactor;
  secrets: StoredSecrets;
  events: EventLog;
  auth: Auth;
  broker: Broker;
  router: Router;
  /** Each served source by entity name, for import and export. */
  sources: Map<string, RecordSource>;
  /** Deleted things other than records, by the name that their trash items have as `entity`. */
  trashBins: Map<string, TrashBin>;
  /** False under a command that only works on the data: start no timers, watchers or user code then. */
  listening: boolean;
  /** Closes the core and starts it again; absent where nothing supervises it. */
  restart?: () => void;
}

/** What a feature gets. All that it registers through this goes away when the feature is disposed. */
export class FeatureContext {
  private readonly disposers: (() => unknown)[] = [];
  readonly bus: Bus;

  constructor(readonly services: Services) {
    const { bus } = services.broker;
    this.bus = {
      publish: (topic, payload, options) => bus.publish(topic, payload, options),
      subscribe: (filter, listener, options) => {
        const unsubscribe = bus.subscribe(filter, listener, options);
        this.onDispose(unsubscribe);
        return unsubscribe;
      },
    };
  }

  onDispose(dispose: () => unknown): void {
    this.disposers.push(dispose);
  }

  /** Repeats the work, unless the core only serves a command. */
  every(milliseconds: number, work: () => unknown): void {
    if (!this.services.listening) return;
    const timer = setInterval(work, milliseconds);
    this.onDispose(() => clearInterval(timer));
  }

  /** Serves one route of the map in `shared/api/routes`. */
  route<K extends RouteKey>(key: K, handle: Handler<K>): void {
    const spec: RouteSpec | undefined = routes[key];
    if (!spec) throw new Error(`Add the route "${key}" to the map in src/shared/api/routes`);
    this.onDispose(this.services.router.addMapped(routeOf(key, spec, handle as Route['handle'])));
  }

  /** Serves a route that comes from a user's code, and so is in no map. */
  userRoute(route: Route): void {
    this.onDispose(this.services.router.add(route));
  }

  /** A websocket at `/adminapi/v1/sockets/{name}`. `serve` must check the sign-in. */
  socket(name: string, serve: (socket: WebSocket) => void): void {
    this.services.router.sockets.set(name, serve);
    this.onDispose(() => this.services.router.sockets.delete(name));
  }

  /** The list and item routes of a source, and its write routes if it has them. `own` answers some of them instead. */
  serve(source: RecordSource | WritableSource, own: { [K in RouteKey]?: Handler<K> } = {}): void {
    for (const [key, handle] of entityHandlers(source, source.entity.name, (user) => sourceFor(source, user)))
      this.route(key as RouteKey, (own[key as RouteKey] ?? handle) as Handler<RouteKey>);
    const { name, yieldsName } = source.entity;
    for (const each of [name.toLowerCase(), ...(yieldsName ? [qualifiedName(name)] : [])]) {
      this.services.sources.set(each, source);
      this.onDispose(() => this.services.sources.delete(each));
    }
  }

  /** Opens the entity's collection. A new data folder gets its starter records here, so open what it refers to first. */
  async collection<F extends Fields>(entity: Entity<F>, hooks?: CollectionHooks<F>): Promise<Collection<F>> {
    const collection = await this.services.store.openCollection(entity, hooks);
    this.onDispose(() => this.services.store.closeCollection(entity.name));
    return collection;
  }

  /** A section of the settings screen, whose form comes from the schema. Every field needs a default or is optional. */
  settings<F extends Fields>(name: string, label: string, schema: z.ZodType<F>): SettingsSection<F> {
    const section = this.services.settings.section(name, label, schema);
    this.onDispose(() => section.close());
    return section;
  }

  async dispose(): Promise<void> {
    for (const dispose of this.disposers.splice(0).reverse()) await dispose();
  }
}
