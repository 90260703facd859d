import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './scratch';

/** Two functions that g++ links where an ESP32 has its code, and a backtrace through them and the chip's ROM. */
export function sampleElf() {
  const folder = scratchFolder();
  const [source, elf] = [join(folder, 'main.cpp'), join(folder, 'firmware.elf')];
  writeFileSync(source, 'namespace pump {\nvoid start() {}\n}\n#line 42 "/built/here/src/valve.cpp"\nvoid shut() {}\n');
  execFileSync('g++', ['-g', '-nostdlib', '-no-pie', '-Wl,-Ttext=0x400d0000,-e0', source, '-o', elf]);
  const shut = /0{8}(\w{8}) T _Z4shutv/.exec(execFileSync('nm', [elf], { encoding: 'utf8' }))[1];
  return { elf, shut, backtrace: `Backtrace: 0x400d0000:0x3ffb1f00 0x${shut}:0x3ffb1f20 0x40000001:0x3ffb1f40` };
}
