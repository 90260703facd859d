import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { deflateSync } from 'node:zlib';
import { networkPort } from '@core/serial/network-port';
import { SimulatedBoard } from '@simulator/board/board';
import { sampleImage } from '@simulator/board/sample-image';
import { fileWith, flashBoard, MiB, startBoardProcess } from '../support/boards';
import { buildAll, post, startBench } from '../support/kits';
import { peer, run, wirebench } from '../support/peers';
import { stampableImages } from '../support/stamps';
import { median } from './figures';

const BAUD = 921_600;

async function seconds(start) {
  const began = performance.now();
  const { code, output } = await start();
  if (code !== 0) throw new Error(output);
  return (performance.now() - began) / 1000;
}

/** Each measurement gets blank boards, in processes of their own. */
async function withBoards(count, work) {
  const boards = await Promise.all(Array.from({ length: count }, () => startBoardProcess('--throttle')));
  try {
    return await work(boards.map((board) => board.url));
  } finally {
    await Promise.all(boards.map((board) => board.stop()));
  }
}

const ours = (file, urls) => seconds(() => wirebench(['flash', file, '--baud', `${BAUD}`, '--port', ...urls]));

/** Milliseconds from `interrupt`, a fifth into a write, until the flash has ended and its port is free. */
async function timeToStop(image, interrupt) {
  const [board, cancel] = [new SimulatedBoard({ chip: 'ESP32', throttle: true }), new AbortController()];
  let began;
  const start = () => {
    began = performance.now();
    interrupt(board, cancel);
  };
  const onProgress = ({ state, percent }) => state === 'writing' && percent > 20 && setTimeout(start, 50);
  await flashBoard(board, image, { signal: cancel.signal, onProgress }).catch(() => {});
  return performance.now() - began;
}

/** The median seconds of a device's whole build from a shared image: reading it, stamping both its files, and storing them. */
async function stamping(image) {
  const bench = await startBench();
  try {
    writeFileSync(join(dirname(bench.esphome.program), 'ESP32.stampable.bin'), image);
    await post(bench, 'devicedefinitions/demo', { sharedImage: true });
    await buildAll(bench, ['demo']);
    const { names } = await post(bench, 'fleet/devices', { deviceDefinition: 'demo', prefix: 'unit', count: 21 });
    const times = [];
    for (const name of names) {
      const build = async () => ({
        code: (await post(bench, `devices/${name}/build`)).firmware ? 0 : 1,
        output: 'Not stamped',
      });
      times.push(await seconds(build));
    }
    return median(times);
  } finally {
    await bench.close();
  }
}

export async function measure(report) {
  const image = sampleImage('ESP32', MiB);
  const file = fileWith(image);
  const deflated = deflateSync(image, { level: 9 }).length;
  const wire = (deflated * 10) / BAUD;
  const changed = Buffer.from(image);
  for (const sector of [30, 120, 220]) changed[sector * 0x1000 + 7] ^= 0xff;

  const esptool = await withBoards(1, ([url]) => {
    const options = ['--port', url, '--baud', `${BAUD}`, '--before', 'no-reset', '--after', 'no-reset-stub'];
    return seconds(() => run(peer('esptool'), [...options, 'write-flash', '0', file]));
  });
  const [full, rewrite, replace] = await withBoards(1, async (urls) => [
    await ours(file, urls),
    await ours(fileWith(changed), urls),
    await ours(fileWith(sampleImage('ESP32', MiB, 'another')), urls),
  ]);
  const sixteen = await withBoards(16, (urls) => ours(file, urls));
  const stall = await withBoards(16, async (urls) => {
    const delay = monitorEventLoopDelay({ resolution: 1 });
    delay.enable();
    await Promise.all(urls.map((url) => flashBoard(undefined, image, { port: networkPort(url), baudRate: BAUD })));
    delay.disable();
    return delay.max / 1e6;
  });

  const { factory } = stampableImages('ESP32', { size: 2 * MiB });
  const large = await withBoards(1, (urls) => ours(fileWith(factory), urls));
  const stamped = await stamping(factory);

  const took = (time) => `${time.toFixed(2)} s`;
  report('The image deflates to', (100 * deflated) / MiB, { unit: '%', detail: `${took(wire)} on the wire` });
  report('Full write / esptool', full / esptool, { atMost: 0.9, detail: `${took(full)} against ${took(esptool)}` });
  report('Full write / the wire', full / wire, { atMost: 1.12 });
  report('Write over other firmware / the wire', replace / wire, { atMost: 1.12, detail: took(replace) });
  report('Three sectors changed / full write', rewrite / full, { atMost: 0.25, detail: took(rewrite) });
  report('Sixteen boards / one', sixteen / full, { atMost: 1.2, detail: took(sixteen) });
  report('Stamping 2 MiB / flashing it', (100 * stamped) / large, {
    unit: '%',
    atMost: 1,
    detail: `${(stamped * 1000).toFixed(0)} ms against ${took(large)}`,
  });
  report('Longest stall with sixteen boards', stall, { unit: 'ms', atMost: 100 });
  report('A cancel ends in', await timeToStop(image, (_, cancel) => cancel.abort()), { unit: 'ms', atMost: 1000 });
  report('An unplug ends in', await timeToStop(image, (board) => board.unplug()), { unit: 'ms', atMost: 1000 });
}
