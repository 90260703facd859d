import { join } from 'node:path';
import type { Configuration } from '@shared/definitions/configuration';
import type { Crash } from '@shared/firmware/crash';
import type { EsphomeProblem, EsphomeStatus } from '@shared/esphome/esphome-status';
import { reportSections } from '@shared/definitions/import/kept-identity';
import type { Params } from '@shared/definitions/part';
import type { FeatureContext } from '../../feature';
import type { Jobs } from '../jobs';
import { framesOf } from './addr2line';
import type { BackEnd, Job } from './back-end';
import { BuildError, failedBuild, unavailable } from './build-error';
import { Catalogue } from './catalogue';
import { Installer } from './installer';
import { LocalEsphome } from './local-esphome';
import { findProgram } from './programs';
import { PROJECT_FILE, writeProject } from './project';
import { RemoteBuilder } from './remote-builder';
import { esphomeSettingsSchema } from './settings';
import { runInProject } from './strays';
import { Validator } from './validator';
import { BOARD_FILE, OwnComponents } from './own-components';
import { resolve, type Resolution, type ResolveOptions } from './resolver';

export { BOARD_FILE, BuildError, failedBuild, findProgram, PROJECT_FILE };
export type Esphome = ReturnType<typeof startEsphome>;

/** Finds, installs and runs ESPHome. No line that it hands out holds a secret. */
export function startEsphome(context: FeatureContext, { jobs }: { jobs: Jobs }) {
  const folder = join(context.services.paths.data, 'esphome');
  const settings = context.settings('esphome', 'ESPHome', esphomeSettingsSchema);
  const local = new LocalEsphome(folder, () => process.env.WIREBENCH_ESPHOME ?? settings.get().program);
  const validator = new Validator(join(folder, 'validation'));
  const ownComponents = new OwnComponents(context.services.paths.app);
  const installer = new Installer(jobs, local.venv, () => {
    validator.stop();
    local.forget();
  });
  const catalogue = new Catalogue(context.services.paths.app, folder, ownComponents);
  context.onDispose(() => validator.stop());
  context.onDispose(() => catalogue.stop());

  function backEnd(): BackEnd {
    if (settings.get().backEnd === 'remote') return new RemoteBuilder(settings.get());
    if (installer.progress?.state === 'running') throw unavailable('ESPHome is still being installed.');
    return local;
  }

  async function status(): Promise<EsphomeStatus> {
    const common = { backEnd: settings.get().backEnd, installation: installer.progress };
    try {
      return { ...common, available: true, ...(await backEnd().describe()) };
    } catch (error) {
      if (!(error instanceof BuildError)) throw error;
      return { ...common, available: false, problem: [error.message, error.failure.hint].filter(Boolean).join(' ') };
    }
  }

  const redactorOf = ({ secretValues }: Configuration) => context.services.redactor.with(secretValues);

  function masked(job: Job): Job {
    const redactor = redactorOf(job.configuration);
    return { ...job, onLine: (line) => job.onLine(redactor.text(line)) };
  }

  /** A Device Builder takes no files, so a build with our own components is always the local ESPHome's. */
  async function compileWith(job: Job, more: Params = {}) {
    const sections = { ...reportSections(job.configuration), ...more };
    return local.compile(masked({ ...job, configuration: await ownComponents.around(job.configuration, sections) }));
  }

  context.route('GET esphome', status);
  context.route('POST esphome/install', ({ actor }) => {
    installer.start(actor);
    context.services.events.record('esphome/install', actor);
    return status();
  });
  context.route('POST esphome/install/cancel', () => installer.cancel().then(status));

  return {
    status,
    /** Asks the local ESPHome what is wrong with a configuration. */
    async validate(configuration: Configuration): Promise<{ available: boolean; problems: EsphomeProblem[] }> {
      const found = await local.describe().catch(() => undefined);
      if (!found) return { available: false, problems: [] };
      const redactor = redactorOf(configuration);
      const problems = await validator.check(found.location, configuration);
      return {
        available: true,
        problems: problems.map((problem) => ({ ...problem, message: redactor.values(problem.message) })),
      };
    },
    /** Asks the local ESPHome what a configuration means with these substitutions. Throws a `BuildError` without it. */
    async resolve(configuration: Configuration, substitutions: Params, options: ResolveOptions): Promise<Resolution> {
      const { location: program } = await local.describe();
      // Even an empty section would have ESPHome expand each `$` of a file that has none.
      const sections = Object.keys(substitutions).length > 0 ? { substitutions } : {};
      const asked = await ownComponents.around(configuration, { wirebench_profile: {}, ...sections });
      const answer = await resolve({ program, folder }, asked, options);
      return 'refusal' in answer ? { refusal: redactorOf(configuration).values(answer.refusal) } : answer;
    },
    ownComponents,
    catalogueUnless: (version?: string) => catalogue.unless(version),
    /** For whenever the catalogue is asked for. It is made anew in the background if ESPHome is another version. */
    followInstalled(): void {
      const failed = (err: unknown) =>
        context.services.log.warn({ err }, 'Could not make the catalogue of the installed ESPHome');
      local.describe().then(
        (found) => catalogue.follow(found).catch(failed),
        () => {},
      );
    },
    save: async (device: string, configuration: Configuration) => backEnd().save(device, configuration),
    async compile(job: Job) {
      const [{ configuration }, builder] = [job, backEnd()];
      if (configuration.kept) return compileWith(job);
      if (builder !== local) return builder.compile(masked(job));
      return local.compile(
        masked({ ...job, configuration: await ownComponents.within(configuration, reportSections(configuration)) }),
      );
    },
    /** With the component that reads a stamp. */
    compileImage: (job: Job) => compileWith(job, { wirebench_stamp: {} }),
    framesOf: (elf: string, addresses: Crash['addresses']) => framesOf(folder, elf, addresses),
    /** The ESPHome on this computer, also where builds go to a remote one. Throws a `BuildError` without it. */
    describeLocal: () => local.describe(),
    /** Runs `esphome compile` in a folder of the caller's, and gives the exit code. */
    async compileIn(project: string, job: Job): Promise<number> {
      const { location } = await local.describe();
      const cwd = await writeProject(project, job.configuration);
      const env = { ESPHOME_DATA_DIR: join(project, '.esphome') };
      return runInProject(location, ['compile', PROJECT_FILE], { ...masked(job), cwd, env });
    },
    upload: (job: Job, address: string, image: Buffer) => local.upload(masked(job), address, image),
  };
}
