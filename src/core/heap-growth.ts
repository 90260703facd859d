import { setFlagsFromString } from 'node:v8';

/** Left alone, V8 lets garbage grow to several times the live data, which is mostly records that stay. */
export const limitHeapGrowth = () => setFlagsFromString('--heap-growing-percent=40');
