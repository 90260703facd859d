import { setFlagsFromString } from 'node:v8';

export function tuneHeap(): void {
  // Left alone, V8 lets garbage grow to several times the live data, which is mostly records that stay.
  setFlagsFromString('--heap-growing-percent=40');
  // Messages that wait for the disk look long-lived to V8, which would then make all of them where only a full collection finds them.
  setFlagsFromString('--no-allocation-site-pretenuring');
}
