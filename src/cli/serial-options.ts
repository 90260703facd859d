import { InvalidArgumentError, Option } from 'commander';

function parseBaudRate(text: string): number {
  const rate = Number(text);
  if (!Number.isInteger(rate) || rate < 9600 || rate > 12_000_000) {
    throw new InvalidArgumentError('Give a whole number from 9600 to 12000000, such as 460800.');
  }
  return rate;
}

export const PORT_FORMS = 'a serial path, socket://host:port or rfc2217://host:port';

export const baudOption = () =>
  new Option('--baud <rate>', 'the fastest rate to try; it steps down on errors').argParser(parseBaudRate);

export const beforeOption = () =>
  new Option('--before <reset>', 'no-reset is for a board that is already in download mode')
    .choices(['default-reset', 'no-reset'])
    .default('default-reset');
