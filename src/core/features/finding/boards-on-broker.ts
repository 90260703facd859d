import { setTimeout as sleep } from 'node:timers/promises';
import { AppError } from '@shared/api/errors';
import { isHostname } from '@shared/entities/device';
import type { FoundBoard } from '@shared/finding/found-boards';
import { DISCOVER_TOPIC } from '@shared/links/board-topics';
import { announcerOf, discoveryIn } from '@shared/links/discovery-message';
import { topicOf } from '@shared/links/mqtt-topics';
import { nativeAddressText } from '@shared/links/native-address';
import type { Broker } from '../../broker/broker';
import { MAX_BOARDS } from '../../network/mdns';
import { retainedAnnouncements } from '../relay';

/** A board whose Wi-Fi saves power takes up to a second. */
const ANSWER_MS = 1500;
const LONGEST_ANSWER = 4096;

/** Those that answer ESPHome's discovery request on our broker, and those that have left an announcement there. */
export async function boardsOnBroker(broker: Broker, signal: AbortSignal): Promise<FoundBoard[]> {
  const { running, problem } = broker.summary();
  if (!running) throw new AppError(503, 'broker_down', `The broker was not asked. ${problem ?? ''}`);
  const answers = new Map<string, FoundBoard>();
  const unsubscribe = broker.bus.subscribe(topicOf(DISCOVER_TOPIC, '+'), ({ topic, payload, retained, from }) => {
    const hostname = announcerOf(topic)!;
    const said = from !== 'simulation' && payload.length <= LONGEST_ANSWER && discoveryIn(payload.toString());
    if (!said || !isHostname(hostname) || (answers.size >= MAX_BOARDS && !answers.has(hostname))) return;
    const { hasApi, port, ...facts } = said;
    const apiAddress = hasApi && said.address ? nativeAddressText({ host: said.address, port }) : undefined;
    answers.set(hostname, { hostname, ...facts, apiAddress, foundBy: ['broker'], answered: !retained, entities: 0 });
  });
  try {
    await broker.bus.publish(DISCOVER_TOPIC, '');
    await sleep(ANSWER_MS, undefined, { signal });
  } finally {
    unsubscribe();
  }
  const announced = [...(await retainedAnnouncements(broker))].filter(([hostname]) => isHostname(hostname));
  return [
    ...answers.values(),
    ...announced.slice(0, MAX_BOARDS).map(([hostname, entities]): FoundBoard => ({
      hostname,
      ...entities[0]!.device,
      foundBy: ['broker'],
      answered: false,
      needsKey: false,
      entities: entities.length,
    })),
  ];
}
