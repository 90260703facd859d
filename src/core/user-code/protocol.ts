import type { Actor } from '../store/record-source';

export interface SandboxSetup {
  /** The user's file with all that it imports, as CommonJS. */
  code: string;
  /** What stack traces call that code. */
  scriptName: string;
  filesFolder: string;
  /** For its objects and its Buffers together. */
  memoryBytes: number;
  /** The file is only being read for its settings, so its calls to the core go nowhere. */
  probing: boolean;
}

export interface Failure {
  message: string;
  stack?: string;
  /** Present on an `HttpError`. */
  status?: number;
  code?: string;
  fieldErrors?: Record<string, string[]>;
}

/**
 * Calls go both ways. Values cross as JSON text, so what arrives is always plain data of a known size. The `caller` of a
 * call to the thread comes back with each call that follows from it.
 */
export type Frame =
  | { kind: 'call'; id: number; method: string; json: string; caller?: Actor }
  | { kind: 'answer'; id: number; json?: string; failure?: Failure }
  | { kind: 'log'; level: 'info' | 'warn' | 'error'; text: string }
  | { kind: 'outOfMemory' }
  | { kind: 'uncaught'; failure: Failure };
