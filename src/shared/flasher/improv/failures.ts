import type { Diagnosis } from '../boot-diagnosis';
import { FlashError, refusal } from '../flash-error';
import { ImprovError } from './packets';

const BOARD_ERRORS: Record<number, [message: string, hint: string]> = {
  [ImprovError.damaged]: ['The request reached the board damaged.', 'Try again, or try another cable.'],
  [ImprovError.unknownCommand]: ['The board does not know that request.', 'Its firmware has only a part of Improv.'],
  [ImprovError.cannotJoin]: [
    'The board could not join the network.',
    'Check the name and the password, and that it is in range. Most boards see only 2.4 GHz networks.',
  ],
  [ImprovError.notAuthorized]: ['The board wants permission first.', 'Press its button, then try again.'],
};

export function boardError(code: number): FlashError {
  const known = BOARD_ERRORS[code];
  return known
    ? refusal(...known)
    : refusal(`The board reports an error of its own (0x${code.toString(16)}).`, 'Restart it, then try again.');
}

export const unplugged = () =>
  new FlashError('failed_initialize', 'The board was unplugged, or its port closed.', 'Plug it in, then try again.');

export const noAnswer = () => refusal('The board stopped answering.', 'Restart it, then try again.');

export const restarted = (diagnosis?: Diagnosis) =>
  refusal(
    'The board restarted before it answered.',
    diagnosis ? `${diagnosis.title}. ${diagnosis.advice}` : 'Try again.',
  );

export const notRunning = ({ title, advice }: Diagnosis) => refusal(`${title}.`, advice);

export const noImprov = () =>
  refusal(
    'The board does not answer to Improv.',
    'Its firmware needs improv_serial, on this port and at 115200 baud. If it is asleep or slow to start, reset it and try again.',
  );
