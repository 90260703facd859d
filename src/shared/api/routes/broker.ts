import { z } from 'zod';
import { mosquittoRequestSchema, type HomeAssistantStatus, type MosquittoSetUp } from '../../broker/home-assistant';
import { brokerAccountEntity, type BrokerAccount } from '../../entities/broker-account';
import { publicationSchema, savedCommandEntity } from '../../entities/saved-command';
import type { BrokerStatus, BrokerSummary } from '../../broker/broker-status';
import { crudRoutes } from '../entity-routes';
import { answer, defineRoutes, type Raw } from '../route-spec';

const accessFile = (name: string) => ({ summary: `Download ${name}, for an external broker`, answer: answer<Raw>() });

export const brokerRoutes = defineRoutes({
  ...crudRoutes(savedCommandEntity),
  // `password` is there only in the answer that made it.
  ...crudRoutes(brokerAccountEntity, answer<BrokerAccount & { password?: string }>()),
  'POST broker-accounts/:id/password': {
    summary: 'Give a broker account a new password, and close its connections',
    answer: answer<BrokerAccount & { password: string }>(),
  },
  'GET broker': {
    summary: "The broker's address, who is connected, and who was refused",
    access: 'flashBoards',
    answer: answer<BrokerStatus>(),
  },
  'POST broker/retry': {
    summary: "Try again a port or a connection that failed. Saved settings that are named replace the command line's",
    body: z.object({ use: z.array(z.enum(['port', 'url'])).default([]) }).prefault({}),
    answer: answer<BrokerStatus>(),
  },
  'GET broker/summary': {
    summary: "The broker's address, and whether it runs",
    access: 'viewDevices',
    answer: answer<BrokerSummary>(),
  },
  'GET broker/authority.crt': {
    summary: "The certificate that a client of the broker's TLS port is to trust",
    access: 'flashBoards',
    answer: answer<Raw>(),
  },
  'GET broker/home-assistant': {
    summary: "Whether Home Assistant's bridge is set up and connected",
    answer: answer<HomeAssistantStatus>(),
  },
  'POST broker/home-assistant': {
    summary: 'Make the files of a Mosquitto that is bridged to the broker. The bridge gets a new password',
    body: mosquittoRequestSchema,
    answer: answer<MosquittoSetUp>(),
  },
  'GET messages/retained': {
    summary: 'Whether a topic has a retained message',
    query: z.object({ topic: z.string() }),
    answer: answer<{ retained: boolean }>(),
  },
  'GET broker/files/mosquitto.passwd': accessFile('mosquitto.passwd'),
  'GET broker/files/mosquitto.acl': accessFile('mosquitto.acl'),
  'GET broker/files/emqx-users.csv': accessFile('emqx-users.csv'),
  'GET broker/files/emqx-acl.conf': accessFile('emqx-acl.conf'),
  'POST messages': {
    summary: 'Publish a message. An empty retained one clears the topic',
    body: publicationSchema,
    answer: answer<{ topic: string }>(),
  },
});
