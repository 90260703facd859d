import { COMPILE_ERROR, type BuildFailure } from '@shared/firmware/build';

export class BuildError extends Error {
  constructor(
    readonly failure: BuildFailure,
    readonly exitCode = 1,
  ) {
    super(failure.message);
  }
}

export const unavailable = (message: string, hint?: string) => new BuildError({ kind: 'unavailable', message, hint });

const INVALID_CONFIGURATION = 2;
/** The compiler blames a lambda on its YAML file, and other generated code on main.cpp. */
const ERROR_IN_USER_CODE = /(\.ya?ml|main\.cpp):\d+(:\d+)?: (fatal )?error:|^Failed config$/;
const NETWORK_TROUBLE =
  /^ERROR.*(Failed to|Could not) download|Max retries exceeded|NameResolutionError|Could not resolve host|Temporary failure in name resolution|InternetConnectionError|HTTPClientError|ProxyError|URLError|CERTIFICATE_VERIFY_FAILED|unable to access 'http/;
/** ESPHome warns of each download that it then retries, perhaps with success. */
const isWarning = (line: string) => line.startsWith('WARNING');

/** Tells from ESPHome's exit code and log whose fault a failed build is. */
export function failedBuild(exitCode: number, log: string[]): BuildError {
  const failure = (kind: BuildFailure['kind'], message: string, hint: string) =>
    new BuildError({ kind, message, hint }, exitCode);
  if (log.some((line) => !isWarning(line) && NETWORK_TROUBLE.test(line))) {
    return failure(
      'network',
      'ESPHome could not download its toolchain or a library.',
      'The first build for a chip needs the internet. So does each build that uses a library, as an ESP8266 with MQTT and IR climate do.',
    );
  }
  if (exitCode === INVALID_CONFIGURATION || log.some((line) => ERROR_IN_USER_CODE.test(line))) {
    return failure('configuration', COMPILE_ERROR, 'The log names the place.');
  }
  return failure(
    'toolchain',
    "ESPHome's toolchain failed.",
    'The configuration was accepted. Look in the log for a full disk, too little memory or a missing program.',
  );
}
