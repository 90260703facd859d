import findMyWay from 'find-my-way';
import type { WebSocket } from 'ws';
import { AppError } from '@shared/api/errors';
import type { Route } from './route';

/** Not a parameter, and not percent-encoded. */
const PLAIN_WORD = /^[\w.-]+$/;

/** The part after the version, such as `devices`. */
const subjectOf = (url: string) => url.split(/[/?#;]/, 4)[3]?.toLowerCase() ?? '';

/** The API's routes. Unlike Fastify's own, they can come and go while the server runs. */
export class Router {
  private readonly tree = findMyWay({ caseSensitive: false, ignoreTrailingSlash: true, maxParamLength: 4096 });
  private hasLeftovers = false;
  private readonly added = new Set<Route>();
  /** By subject, the routes that are not in the tree yet. Planting all of the map would take a tenth of the start. */
  private readonly waiting = new Map<string, Route[]>();
  private readonly planted = new Set<Route>();
  /** By name. Each handler checks the sign-in itself, since a page cannot send a header with a websocket. */
  readonly sockets = new Map<string, (socket: WebSocket) => void>();

  get routes(): Route[] {
    return [...this.added];
  }

  /** Returns the function that removes the route. */
  add(route: Route): () => void {
    if (!/^\/(adminapi|api)\//.test(route.path)) {
      throw new AppError(400, 'bad_route', `A route must start with /api/ or /adminapi/, unlike ${route.path}`);
    }
    this.prepare(route.path);
    this.plant(route);
    return this.keep(route);
  }

  /** As `add`, for a route of the map. Those cannot clash with each other, so they wait until a request needs them. */
  addMapped(route: Route): () => void {
    const subject = subjectOf(route.path);
    const mayClash = [...this.planted].some(({ path }) => subjectOf(path) === subject);
    if (mayClash || !PLAIN_WORD.test(subject)) return this.add(route);
    this.waiting.set(subject, [...(this.waiting.get(subject) ?? []), route]);
    return this.keep(route);
  }

  find(method: string, url: string): { route: Route; params: Record<string, string | undefined> } | undefined {
    this.prepare(url);
    const found = this.tree.find(method as Route['method'], url);
    return found?.store ? { route: found.store as Route, params: found.params } : undefined;
  }

  private keep(route: Route): () => void {
    this.added.add(route);
    return () => {
      this.added.delete(route);
      if (this.planted.delete(route)) this.hasLeftovers = true;
    };
  }

  private plant(route: Route): void {
    try {
      this.tree.on(route.method, route.path, () => {}, route);
    } catch (error) {
      if (!String(error).includes('already declared')) throw error;
      throw new AppError(409, 'route_taken', `The route ${route.method} ${route.path} is already taken`);
    }
    this.planted.add(route);
  }

  /** Makes the tree right for this address. It can lose a route only by being built anew, once for all that went together. */
  private prepare(url: string): void {
    if (this.hasLeftovers) {
      this.hasLeftovers = false;
      this.tree.reset();
      for (const route of this.planted) this.plant(route);
    }
    const asked = subjectOf(url);
    for (const subject of url.startsWith('/') && PLAIN_WORD.test(asked) ? [asked] : this.waiting.keys()) {
      for (const route of this.waiting.get(subject) ?? []) if (this.added.has(route)) this.plant(route);
      this.waiting.delete(subject);
    }
  }
}
