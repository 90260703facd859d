import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const CHECK_EVERY_BYTES = 16 * 2 ** 20;
const CHECK_EVERY_MS = 100;

const BUFFER_MAKERS = ['alloc', 'allocUnsafe', 'allocUnsafeSlow', 'from', 'concat'] as const;
const BINARY_CLASS = /^(ArrayBuffer|(Big)?(Uint|Int|Float)\d+(Clamped)?Array)$/;

type Binary = { byteLength: number };

function bytesInUse(): number {
  const { used_heap_size, external_memory } = getHeapStatistics();
  return used_heap_size + external_memory;
}

function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc') as () => void;
  // The first frees Buffers in the background, and the second waits for that.
  collect();
  collect();
}

/**
 * A thread's own limit covers only its heap, and Buffers live outside it. This counts both: on a timer, and as Buffers and
 * typed arrays are made, since a loop never lets a timer run.
 */
export function limitMemory(limit: number, onExceeded: () => void): void {
  let madeSinceCheck = 0;
  function check() {
    madeSinceCheck = 0;
    if (bytesInUse() <= limit) return;
    collectGarbage();
    if (bytesInUse() > limit) onExceeded();
  }
  function counted(made: Binary): Binary {
    if ((madeSinceCheck += made.byteLength) > CHECK_EVERY_BYTES) check();
    return made;
  }

  setInterval(check, CHECK_EVERY_MS).unref();
  for (const name of BUFFER_MAKERS) {
    const make = Buffer[name] as (...args: unknown[]) => Binary;
    Object.assign(Buffer, { [name]: (...args: unknown[]) => counted(make(...args)) });
  }
  const globals = globalThis as unknown as Record<string, new () => Binary>;
  for (const name of Object.getOwnPropertyNames(globalThis).filter((each) => BINARY_CLASS.test(each))) {
    const original = globals[name]!;
    const watched: typeof original = new Proxy(original, {
      construct: (_, args, target) =>
        counted(Reflect.construct(original, args, target === watched ? original : target)),
    });
    globals[name] = original.prototype.constructor = watched;
  }
}
