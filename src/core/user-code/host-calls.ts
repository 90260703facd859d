import { z } from 'zod';
import type { Fields } from '@shared/entities/entity';
import { AppError, badRequest, codeOf, notFound } from '@shared/api/errors';
import { valueOfText } from '@shared/fleet/payload';
import { listQuerySchema } from '@shared/api/list-query';
import { isTopicFilter } from '@shared/broker/topics';
import { validate } from '@shared/api/validation';
import { addressOf } from '@shared/links/mqtt-topics';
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

/** The core's side of the `wirebench` module, for one thread. `close` ends its subscriptions. */
export function hostCallsFor(
  services: Services,
  actor: Actor,
  deliver: (handlerId: number, message: UserMessage) => void,
  onPublish?: (topic: string, text: string) => void,
) {
  const { sources, broker, events, store } = services;
  const subscriptions = new Map<number, () => void>();

  function sourceOf(name: string) {
    const source = sources.get(name.toLowerCase());
    if (!source) throw notFound(`There is no collection "${name}". Add an object of that name first.`);
    return source;
  }
  function writable(name: string) {
    const source = sourceOf(name);
    if (!('create' in source)) throw new AppError(405, 'read_only', `The collection "${name}" cannot be changed.`);
    return source as WritableSource;
  }
  function paramsOf<Names extends { device: string }>(names: Names) {
    const [blank] = Object.entries(names).find(([, given]) => !given) ?? [];
    if (blank) throw badRequest(`The name of the ${blank} is empty. Fill it in.`);
    return { ...names, id: names.device };
  }

  const calls = {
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
    remove: (name: string, id: unknown) => writable(name).remove(String(id), actor),
    publish(topic: unknown, text: unknown, options: Fields) {
      const message = validate(publishSchema, { ...options, topic, text });
      onPublish?.(message.topic, message.text);
      return broker.bus.publish(message.topic, message.text, message);
    },
    subscribe(id: number, filter: string, devicesOnly: boolean) {
      if (!isTopicFilter(filter)) throw badRequest(`"${filter}" is not an MQTT filter`);
      const unsubscribe = broker.bus.subscribe(filter, (message) => {
        if (
          devicesOnly &&
          (message.retained || !store.collections.get('devices')?.get(addressOf(message.topic).device))
        )
          return;
        deliver(id, userMessageOf(message));
      });
      subscriptions.set(id, unsubscribe);
    },
    unsubscribe(id: number) {
      subscriptions.get(id)?.();
      subscriptions.delete(id);
    },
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
  } satisfies HostCalls;

  return { calls, close: () => [...subscriptions.keys()].forEach(calls.unsubscribe) };
}
