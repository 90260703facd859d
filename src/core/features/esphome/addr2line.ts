import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { AppError } from '@shared/api/errors';
import type { Crash, CrashFrame } from '@shared/firmware/crash';
import { findProgram, isProgram, outputOf } from './programs';

const NOTE = 'addr2line.txt';

const textOf = (path: string) => readFile(path, 'utf8').catch(() => '');

/** Notes the one of the toolchain that has just built, since a computer seldom has another. Any of them reads any ELF. */
export async function noteAddr2line(folder: string, output: string, esphomeData: string): Promise<void> {
  const [idedata = ''] = await readdir(join(esphomeData, 'idedata')).catch(() => []);
  const compiler = /"cc_path":\s*("[^"]+")/.exec(await textOf(join(esphomeData, 'idedata', idedata)))?.[1];
  const path =
    /^CMAKE_ADDR2LINE:\w+=(.+?)\r?$/m.exec(await textOf(join(output, 'CMakeCache.txt')))?.[1] ??
    (compiler && (JSON.parse(compiler) as string).replace(/gcc(?=(\.exe)?$)/, 'addr2line'));
  if (path?.includes('addr2line')) await writeFile(join(folder, NOTE), path);
}

/** Leaves out what is not in the ELF's code, and gives a call that was inlined a frame of its own. */
export async function framesOf(folder: string, elf: string, addresses: Crash['addresses']): Promise<CrashFrame[]> {
  const noted = await textOf(join(folder, NOTE));
  const program = (await isProgram(noted))
    ? noted
    : ((await findProgram('addr2line')) ?? (await findProgram('llvm-addr2line')));
  if (!program)
    throw new AppError(
      409,
      'no_addr2line',
      'Decoding needs addr2line, which comes with the first build for a chip, and with binutils.',
    );
  const output = await outputOf(program, [
    '-a',
    '-f',
    '-i',
    '-C',
    '-e',
    elf,
    ...addresses.map(({ address }) => address),
  ]);
  if (output === undefined) throw new AppError(409, 'bad_elf', `${program} could not read the firmware's ELF.`);
  const answers = output.split(/^0x[\da-f]+$/m).slice(1);
  return addresses.flatMap((address, at) =>
    Array.from(
      (answers[at] ?? '').matchAll(/^(.+)\n(.*):(\d+|\?)(?: \(discriminator \d+\))?$/gm),
      ([, name = '', file = '', line]) => {
        const place = Number(line) > 0 && { file, line: Number(line) };
        return name === '??' ? [] : { ...address, function: name, ...place };
      },
    ).flat(),
  );
}
