import findMyWay from 'find-my-way';
import type { WebSocket } from 'ws';
import { AppError } from '@shared/api/errors';
import type { Route } from './route';

/** The API's routes. Unlike Fastify's own, they can come and go while the server runs. */
export class Router {
  private readonly tree = findMyWay({ caseSensitive: false, ignoreTrailingSlash: true, maxParamLength: 4096 });
  private hasLeftovers = false;
  private readonly added = new Set<Route>();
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
    this.dropLeftovers();
    try {
      this.plant(route);
    } catch (error) {
      if (!String(error).includes('already declared')) throw error;
      throw new AppError(409, 'route_taken', `The route ${route.method} ${route.path} is already taken`);
    }
    this.added.add(route);
    return () => {
      if (this.added.delete(route)) this.hasLeftovers = true;
    };
  }

  find(method: string, url: string): { route: Route; params: Record<string, string | undefined> } | undefined {
    this.dropLeftovers();
    const found = this.tree.find(method as Route['method'], url);
    return found?.store ? { route: found.store as Route, params: found.params } : undefined;
  }

  private plant(route: Route): void {
    this.tree.on(route.method, route.path, () => {}, route);
  }

  /** The tree can lose a route only by being built anew, so that is done once for all that went together. */
  private dropLeftovers(): void {
    if (!this.hasLeftovers) return;
    this.hasLeftovers = false;
    this.tree.reset();
    for (const route of this.added) this.plant(route);
  }
}
