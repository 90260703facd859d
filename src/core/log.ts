import { pino, type DestinationStream, type Logger } from 'pino';

export function createLog(destination: DestinationStream = process.stderr): Logger {
  return pino({ level: process.env.WIREBENCH_LOG ?? 'warn', base: null }, destination);
}
