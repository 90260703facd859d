import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { networkInterfaces } from 'node:os';
import { AppError, codeOf, messageOf } from '@shared/api/errors';
import type { Answer, Question } from 'dns-packet';
import { lanInterfaces } from '../broker/lan-addresses';
import { addressCheck } from './mdns-addresses';

const GROUP = '224.0.0.251';
const PORT = 5353;
/** An ESP32 reads no packet that was fragmented. */
const QUERY_BYTES = 1400;
/** The most that RFC 6762 allows. */
const ANSWER_BYTES = 9000;

/** A responder repeats no answer within a second, so asking again sooner is of no use. */
export const REPEAT_MS = 1100;

export interface MdnsSocket {
  /** Sends the questions on every interface, in as few packets as hold them. Await one call before the next. */
  ask(questions: Question[]): Promise<void>;
  /** Whether the computer has joined or left a network since this was opened. */
  isOutdated(): boolean;
  close(): void;
}

const unavailable = (cause: string) => new AppError(503, 'mdns_unavailable', `Cannot ask by mDNS: ${cause}`);

const addressOfEach = (interfaces = networkInterfaces()) =>
  lanInterfaces(interfaces)
    .filter(({ name }, index, all) => all.findIndex((other) => other.name === name) === index)
    .map(({ address }) => address);

function inPackets(questions: Question[]): Question[][] {
  const packets: Question[][] = [];
  let room = 0;
  for (const question of questions) {
    const bytes = Buffer.byteLength(question.name) + 6;
    if (bytes > room) {
      packets.push([]);
      room = QUERY_BYTES - 12;
    }
    packets.at(-1)!.push(question);
    room -= bytes;
  }
  return packets;
}

/** Listens on every IPv4 interface. `onRecord` gets no address at which a board cannot be. */
export async function openMdns(onRecord: (record: Answer) => void): Promise<MdnsSocket> {
  const interfaces = networkInterfaces();
  const addresses = addressOfEach(interfaces);
  if (addresses.length === 0) throw unavailable('this computer is on no network.');
  const { decode, encode } = (await import('dns-packet')).default;
  const canBeBoard = addressCheck(interfaces);

  // A whole fleet answers in the same tenth of a second.
  const socket = createSocket({ type: 'udp4', reuseAddr: true, recvBufferSize: 1 << 20 });
  socket.on('error', () => {});
  socket.on('message', (bytes, sender) => {
    if (sender.port !== PORT || bytes.length > ANSWER_BYTES) return;
    let packet;
    try {
      packet = decode(bytes);
    } catch {
      return;
    }
    if (packet.type !== 'response') return;
    for (const record of [...(packet.answers ?? []), ...(packet.additionals ?? [])])
      if (record.type !== 'A' || canBeBoard(record.data, sender.address)) onRecord(record);
  });
  try {
    // Bound to the group, it takes no unicast packet away from Avahi. Windows does not allow that.
    await once(socket.bind(PORT, process.platform === 'linux' ? GROUP : undefined), 'listening');
    socket.setMulticastTTL(255);
  } catch (error) {
    socket.close();
    const isTaken = codeOf(error) === 'EADDRINUSE';
    throw unavailable(isTaken ? `another program keeps UDP port ${PORT} to itself.` : `${messageOf(error)}.`);
  }

  /** A tunnel may refuse multicast, and a cable may be pulled. That is an error only if no interface is left. */
  async function onEachInterface(act: (address: string) => unknown): Promise<void> {
    const failures = [];
    for (const address of addresses) {
      try {
        await act(address);
      } catch (error) {
        failures.push(error);
      }
    }
    if (failures.length === addresses.length)
      throw unavailable(`no network interface allows it (${messageOf(failures[0])}).`);
  }
  const send = (packet: Buffer) =>
    new Promise((resolve, reject) => socket.send(packet, PORT, GROUP, (error) => (error ? reject : resolve)(error)));

  await onEachInterface((address) => socket.addMembership(GROUP, address)).catch((error: unknown) => {
    socket.close();
    throw error;
  });
  return {
    async ask(questions) {
      const packets = inPackets(questions).map((some) => encode({ type: 'query', questions: some }));
      if (packets.length === 0) return;
      await onEachInterface(async (address) => {
        socket.setMulticastInterface(address);
        for (const packet of packets) await send(packet);
      });
    },
    isOutdated: () => String(addressOfEach()) !== String(addresses),
    close: () => void socket.close(),
  };
}
