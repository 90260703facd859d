import { capitalise } from '../text/capitalise';

/** A device owns `{device}/#`. What follows its name is an endpoint, and is all that the rest of Wirebench goes by. */
export interface Address {
  device: string;
  endpoint: string;
}

export const topicOf = (device: string, endpoint: string) => `${device}/${endpoint}`;
export const allTopicsOf = (device: string) => topicOf(device, '#');

/** Whose the topic would be. There may be no such device. */
export function addressOf(topic: string): Address {
  const slash = topic.indexOf('/');
  return slash < 0
    ? { device: topic, endpoint: '' }
    : { device: topic.slice(0, slash), endpoint: topic.slice(slash + 1) };
}

/** For firmware whose prefix is not a device's name. Nothing for a topic outside it. */
export const endpointUnder = (prefix: string | null | undefined, topic: string) =>
  prefix && topic.startsWith(`${prefix}/`) ? topic.slice(prefix.length + 1) : undefined;

/** `climate/ac/state` with the level `mode` is `climate/ac/mode/state`. */
export const withLevel = (endpoint: string, level: string) => endpoint.replace(/[^/]+$/, `${level}/$&`);

/** `climate/ac` of `climate/ac/mode/state`. */
export const entityOfEndpoint = (endpoint: string) => endpoint.split('/', 2).join('/');

/** By ESPHome's habit, for an endpoint that no profile tells of. */
export const isCommandEndpoint = (endpoint: string) => endpoint.endsWith('/command');
export const isStateEndpoint = (endpoint: string) => endpoint.endsWith('/state');

/** `sensor/old_probe/state` as "Old probe", where no subsystem gives a name. */
export function titleOfEndpoint(endpoint: string): string {
  const levels = endpoint.split('/');
  const named = levels.length > 2 && isStateEndpoint(endpoint) ? levels.slice(1, -1) : levels;
  return capitalise(named.join(' ').replaceAll('_', ' '));
}
