import { z } from 'zod';
import type { EntityAccess } from '@shared/accounts/permissions';
import type { Fields } from '@shared/entities/entity';
import { AppError, badRequest, codeOf, notFound } from '@shared/api/errors';
import { valueOfText } from '@shared/links/payload';
import { listQuerySchema } from '@shared/api/list-query';
import { isTopicFilter } from '@shared/broker/topics';
import { validate } from '@shared/api/validation';
import { addressOf } from '@shared/links/mqtt-topics';
import { requireAccess } from '../auth/auth';
import { hearingOf } from '../auth/hearing';
import { sourceFor } from '../auth/member-view';
import { accessToPublish } from '../broker/access-rules';
import type { BusMessage } from '../broker/bus';
import type { Services } from '../feature';
import { callRoute } from '../http/call-route';
import { writableFields } from '../http/entity-routes';
import type { Actor, WritableSource } from '../store/record-source';
import type { HostCalls } from './sandbox';

const querySchema = listQuerySchema.extend({ all: z.boolean().default(false) });
const publishSchema = z.object({
  topic: z.string(),
  text: z.string(),
  retain: z.boolean().optional(),
  qos: z.literal([0, 1]).optional(),
});
const eventSchema = z.object({ path: z.string().min(1).max(500), payload: z.record(z.string(), z.unknown()) });

/** A bus message as user code gets it. */
export function userMessageOf({ topic, payload, retained }: BusMessage) {
  const text = payload.toString();
  return { topic, text, value: valueOfText(text), retained, ...addressOf(topic) };
}

export type UserMessage = ReturnType<typeof userMessageOf>;

function paramsOf<Names extends { device: string }>(names: Names) {
  const [blank] = Object.entries(names).find(([, given]) => !given) ?? [];
  if (blank) throw badRequest(`The name of the ${blank} is empty. Fill it in.`);
  return { ...names, id: names.device };
}

function collectionCalls({ sources, auth }: Services, actor: Actor) {
  function sourceOf(name: string, deed: keyof EntityAccess = 'read') {
    const source = sources.get(name.toLowerCase());
    if (!source) throw notFound(`There is no collection "${name}". Add an object of that name first.`);
    if (source.entity.isObject) return source;
    const user = auth.userBehind(actor);
    requireAccess(source.entity.access?.[deed], user);
    return sourceFor(source, user);
  }
  function writable(name: string, deed: keyof EntityAccess = 'write') {
    const source = sourceOf(name, deed);
    if (!('create' in source)) throw new AppError(405, 'read_only', `The collection "${name}" cannot be changed.`);
    return source as WritableSource;
  }
  return {
    list: (name: string, query: unknown) => sourceOf(name).list(validate(querySchema, query)),
    async get(name: string, id: unknown) {
      const source = sourceOf(name);
      try {
        return await source.read(String(id));
      } catch (error) {
        if (codeOf(error) === 'not_found') return undefined;
        throw error;
      }
    },
    create: (name: string, fields: unknown) =>
      writable(name).create(writableFields(sourceOf(name).entity, fields), actor),
    update: (name: string, id: unknown, changes: unknown) =>
      writable(name).update(String(id), writableFields(sourceOf(name).entity, changes), actor),
    remove: (name: string, id: unknown) => writable(name, 'delete').remove(String(id), actor),
  };
}

/** The core's side of the `wirebench` module, for one thread. `close` ends its subscriptions. */
export function hostCallsFor(
  services: Services,
  code: Actor,
  deliver: (handlerId: number, message: UserMessage) => void,
  onPublish?: (topic: string, text: string) => void,
) {
  const { sources, auth, broker, events, store } = services;
  const subscriptions = new Map<number, () => void>();
  const hearing = hearingOf(broker, sources);

  function unsubscribe(id: number) {
    subscriptions.get(id)?.();
    subscriptions.delete(id);
  }

  /** Each is checked as the actor's own request would be. The code itself has an admin's rights. */
  const callsFor = (actor = code): HostCalls => ({
    ...collectionCalls(services, actor),
    publish(topic: unknown, text: unknown, options: Fields) {
      const message = validate(publishSchema, { ...options, topic, text });
      requireAccess(accessToPublish(message.topic, broker.devices.current), auth.userBehind(actor));
      onPublish?.(message.topic, message.text);
      return broker.bus.publish(message.topic, message.text, message);
    },
    subscribe(id: number, filter: string, devicesOnly: boolean) {
      if (!isTopicFilter(filter)) throw badRequest(`"${filter}" is not an MQTT filter`);
      const stop = broker.bus.subscribe(filter, (message) => {
        if (
          devicesOnly &&
          (message.retained || !store.collections.get('devices')?.get(addressOf(message.topic).device))
        )
          return;
        const user = auth.userBehind(actor);
        const heard = user && hearing(message, user);
        if (heard) deliver(id, userMessageOf(heard));
      });
      subscriptions.set(id, stop);
    },
    unsubscribe,
    send: (device: string, subsystem: string, action: string, body?: { value?: unknown }) =>
      callRoute(services, 'POST devices/:id/subsystems/:subsystem/actions/:action', actor, {
        params: paramsOf({ device, subsystem, action }),
        body,
      }),
    read: (device: string, subsystem: string, monitor: string) =>
      callRoute(services, 'GET devices/:id/subsystems/:subsystem/monitors/:monitor', actor, {
        params: paramsOf({ device, subsystem, monitor }),
      }),
    emit(path: unknown, payload: unknown) {
      const event = validate(eventSchema, { path, payload });
      events.record(event.path, actor, event.payload);
    },
  });

  return { callsFor, close: () => [...subscriptions.keys()].forEach(unsubscribe) };
}
