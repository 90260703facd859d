type BuildFailureKind = 'configuration' | 'network' | 'toolchain' | 'unavailable';

export interface BuildFailure {
  kind: BuildFailureKind;
  message: string;
  hint?: string;
}

export interface Build {
  id: string;
  device: string;
  /** The version of the configuration. */
  version: string;
  state: 'queued' | 'running' | 'succeeded' | 'failed' | 'cancelled';
  created: string;
  /** The firmware's id in the library, once it has succeeded. */
  firmware?: string;
  /** The library already had this configuration, so nothing was compiled. */
  reused?: boolean;
  failure?: BuildFailure;
}

export const describeFailure = ({ message, hint }: { message: string; hint?: string }) =>
  [message, hint].filter(Boolean).join(' ');

export const compileTopic = (device: string) => `firmware/${device}/compile`;

export const COMPILE_ERROR = 'Error compiling code. Please check your flow configuration.';

export interface OtaUpdate {
  /** The id of its job. */
  job: string;
  device: string;
  /** It goes to the device's twin. */
  simulated: boolean;
  state: 'building' | 'uploading' | 'waiting' | 'done' | 'failed' | 'cancelled';
  message: string;
  log: string[];
}

export const isUpdating = ({ state }: OtaUpdate) => ['building', 'uploading', 'waiting'].includes(state);
