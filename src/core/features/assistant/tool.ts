import type { z } from 'zod';
import type { OpenWork, Proposal } from '@shared/assistant/protocol';
import type { Redactor } from '@shared/secrets/redactor';
import type { Resource } from '@shared/entities/resource';
import type { Services } from '../../feature';
import type { Actor } from '../../store/record-source';
import type { Definitions } from '../definitions';
import type { DevicesFeature } from '../devices';
import type { Files } from '../files';
import type { LowCode } from '../low-code';

export interface Dependencies {
  definitions: Definitions;
  devices: DevicesFeature;
  files: Files;
  lowCode: LowCode;
  resources: { all(): Resource[] };
}

/** What a tool may look at, for one request. */
export interface Scope extends Dependencies {
  services: Services;
  open: OpenWork;
  redactor: Redactor;
  actor: Actor;
}

export interface ToolOutcome {
  /** All that the model is told. */
  text: string;
  failed: boolean;
  proposal?: Proposal;
}

/** No tool changes anything. A refusal is thrown, and goes back to the model. */
export interface Tool<Input = unknown> {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  run(input: Input): Promise<string | Proposal> | string;
}

export const defineTool = <Input>(tool: Tool<Input>) => tool as Tool;
