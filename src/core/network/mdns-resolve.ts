import { setTimeout as sleep } from 'node:timers/promises';
import { AppError, badRequest } from '@shared/api/errors';
import type { Answer } from 'dns-packet';
import { type MdnsSocket, openMdns, REPEAT_MS } from './mdns-socket';

/** Names that are wanted within this time share their packets. */
const GATHER_MS = 50;
const TRIES = 3;
/** What ESPHome gives. A longer one would hide a change of address. */
const MAX_TTL_SECONDS = 120;

interface Lookup {
  tries: number;
  dueAt: number;
  callers: Set<(outcome: string | Error) => void>;
}

const known = new Map<string, { address: string; until: number }>();
const lookups = new Map<string, Lookup>();
let isAsking = false;

function finish(name: string, outcome: string | Error): void {
  for (const tell of lookups.get(name)?.callers ?? []) tell(outcome);
}

function hear(record: Answer): void {
  if (record.type !== 'A') return;
  const name = record.name.toLowerCase();
  if (!record.ttl) return void known.delete(name);
  // Only what was asked for is kept, so the network cannot fill the cache.
  if (!lookups.has(name)) return;
  known.set(name, { address: record.data, until: performance.now() + Math.min(record.ttl, MAX_TTL_SECONDS) * 1000 });
  finish(name, record.data);
}

function namesDue(): string[] {
  const now = performance.now();
  const names = [];
  for (const [name, lookup] of lookups) {
    if (lookup.dueAt > now) continue;
    lookup.dueAt = now + REPEAT_MS;
    if (lookup.tries++ < TRIES) names.push(name);
    else {
      const message = `Nothing answers to ${name}. Is the device switched on, and on this computer's network?`;
      finish(name, new AppError(504, 'mdns_no_answer', message));
    }
  }
  return names;
}

/** Holds one socket for as long as any name is wanted. */
async function askUntilDone(): Promise<void> {
  isAsking = true;
  for (const [name, { until }] of known) if (until <= performance.now()) known.delete(name);
  let socket: MdnsSocket | undefined;
  try {
    socket = await openMdns(hear);
    while (lookups.size > 0) {
      await sleep(GATHER_MS);
      const names = namesDue();
      // With many boards switched off, some name is always wanted, and the socket would outlive its networks.
      if (names.length > 0 && socket.isOutdated()) {
        const outdated: MdnsSocket = socket;
        socket = await openMdns(hear);
        outdated.close();
      }
      await socket.ask(names.map((name) => ({ name, type: 'A' })));
    }
  } catch (error) {
    for (const name of lookups.keys()) finish(name, error as Error);
  } finally {
    socket?.close();
    isAsking = false;
  }
}

/**
 * What to give `connect` as its host. A `.local` name becomes an IPv4 address by mDNS, or fails with `mdns_no_answer`
 * or `mdns_unavailable`. An IP address or any other name comes back as it is, for the system to look up.
 */
export async function resolveHost(host: string, signal?: AbortSignal): Promise<string> {
  signal?.throwIfAborted();
  const name = host.toLowerCase().replace(/\.$/, '');
  if (!name.endsWith('.local')) return host;
  if (name.length > 253 || !/^([\w-]{1,63}\.)+local$/.test(name))
    throw badRequest('A .local name has only letters, digits, - and _ between its dots, 63 at most.');
  const cached = known.get(name);
  if (cached && cached.until > performance.now()) return cached.address;

  const lookup = lookups.get(name) ?? { tries: 0, dueAt: 0, callers: new Set() };
  lookups.set(name, lookup);
  return new Promise((resolve, reject) => {
    const onAbort = () => tell(signal!.reason as Error);
    function tell(outcome: string | Error) {
      signal?.removeEventListener('abort', onAbort);
      lookup.callers.delete(tell);
      if (lookup.callers.size === 0) lookups.delete(name);
      if (typeof outcome === 'string' && !signal?.aborted) resolve(outcome);
      else reject(outcome);
    }
    lookup.callers.add(tell);
    signal?.addEventListener('abort', onAbort);
    if (!isAsking) void askUntilDone();
  });
}
