import { InvalidArgumentError, Option, type Command } from 'commander';
import { CHIP_FAMILIES, chipNamed, type ChipFamily } from '@shared/definitions/chips';
import { codeOf } from '@shared/api/errors';
import { BOARD_FAULT_NAMES, type BoardFault } from '@shared/flasher/board-faults';
import { stopSignal, untilAborted } from '../stop-signal';

interface BoardArguments {
  chip: ChipFamily;
  listen: { host: string; port: number };
  throttle?: boolean;
  rfc2217?: boolean;
  improv?: boolean;
  flashSize: string;
  mac?: string;
  fault?: BoardFault[];
}

const plain = (name: string) => name.toLowerCase().replaceAll('-', '');

function parseChip(text: string): ChipFamily {
  const chip = chipNamed(text)?.family;
  if (!chip) throw new InvalidArgumentError(`Choose from ${CHIP_FAMILIES.map(plain).join(', ')}.`);
  return chip;
}

function parseAddress(text: string): BoardArguments['listen'] {
  const [, host, port] = /^\[?(.+?)\]?:(\d{1,5})$/.exec(text) ?? [];
  if (!host || Number(port) > 65535) throw new InvalidArgumentError('Give HOST:PORT, such as 127.0.0.1:4000.');
  return { host, port: Number(port) };
}

function parseMac(text: string): string {
  if (!/^[\da-f]{2}(:[\da-f]{2}){5}$/i.test(text))
    throw new InvalidArgumentError('Give a MAC such as 02:00:00:12:34:56.');
  return text.toLowerCase();
}

export function addSimulateBoardCommand(simulate: Command): void {
  simulate
    .command('board')
    .description('A simulated board on a TCP port, to flash with Wirebench or esptool')
    .addOption(
      new Option('--chip <chip>', CHIP_FAMILIES.map(plain).join(', ')).argParser(parseChip).default('ESP32', 'esp32'),
    )
    .requiredOption('--listen <host:port>', 'port 0 takes a free one', parseAddress)
    .option('--throttle', 'pace the bytes at the negotiated baud rate')
    .option('--rfc2217', 'speak RFC 2217, with reset lines, instead of raw bytes')
    .option('--improv', 'start with a firmware that speaks Improv, instead of in download mode')
    .addOption(new Option('--flash-size <size>').choices(['1MB', '2MB', '4MB', '8MB', '16MB']).default('4MB'))
    .option('--mac <mac>', 'by default a random one', parseMac)
    .addOption(new Option('--fault <fault...>', 'what goes wrong').choices(BOARD_FAULT_NAMES))
    .action(runBoard);
}

async function runBoard({ listen, rfc2217, flashSize, fault, ...options }: BoardArguments): Promise<void> {
  const { SimulatedBoard } = await import('@simulator/board/board');
  const { serveBoard } = await import('@simulator/board/board-server');
  const board = new SimulatedBoard({ ...options, faults: fault, flashSize: Number.parseInt(flashSize) * 1024 * 1024 });
  const server = await serveBoard(board, { ...listen, rfc2217, improv: options.improv }).catch((error: unknown) => {
    if (codeOf(error) !== 'EADDRINUSE') throw error;
    throw new Error(`Port ${listen.port} is in use. Choose another, or 0 for any free one.`);
  });
  const stop = stopSignal();
  console.log(`Simulated ${board.chip} board (${board.mac}, ${flashSize} of flash) listening at ${server.url}`);
  await untilAborted(stop);
  await server.close();
}
