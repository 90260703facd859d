import { AppError, messageOf } from '@shared/api/errors';
import { BuildError, findProgram, type Esphome } from '../esphome';

/** Those that ESPHome looks for, unless `CXX` names one. */
const COMPILERS = ['g++', 'clang++', 'c++'];

const HOW_TO_GET_A_COMPILER =
  process.platform === 'darwin'
    ? 'Install it with "xcode-select --install".'
    : 'Install g++, such as with "sudo apt install g++".';

const unavailable = (message: string) => new AppError(409, 'twins_unavailable', message);

/** Gives the version of the ESPHome that builds twins, or throws what to install. */
export async function requireTools(esphome: Pick<Esphome, 'describeLocal'>): Promise<string> {
  if (process.platform === 'win32') {
    throw unavailable('ESPHome cannot build firmware for Windows itself. Install WSL, and run Wirebench inside it.');
  }
  const { version } = await esphome.describeLocal().catch((error: unknown) => {
    throw error instanceof BuildError ? unavailable(`${messageOf(error)} ${error.failure.hint ?? ''}`) : error;
  });
  if (!process.env.CXX && !(await Promise.all(COMPILERS.map(findProgram))).some(Boolean))
    throw unavailable(`Running firmware needs a C++ compiler. ${HOW_TO_GET_A_COMPILER}`);
  return version;
}
