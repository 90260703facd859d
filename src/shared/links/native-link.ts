import { z } from 'zod';
import { apiAddressSchema, apiKeyOrNoneSchema, apiKeySchema } from './native-address';

/** What a board says of itself over the native API. */
export interface NativeBoard {
  name: string;
  mac: string;
  model: string;
  /** The version of ESPHome that built its firmware, and when. */
  esphome: string;
  compiled: string;
  sleeps: boolean;
}

export type NativeProblemCode =
  | 'unreachable'
  | 'silent'
  | 'key_needed'
  | 'wrong_key'
  | 'not_encrypted'
  | 'password_needed'
  | 'other_board'
  | 'same_board'
  | 'bad_data'
  | 'address_not_allowed'
  | 'no_address';

export interface NativeProblem {
  code: NativeProblemCode;
  message: string;
  /** Of the board that answers in place of the known one. */
  mac?: string;
  /** The one that waits for an admin. */
  address?: string;
}

/** A device's link over the native API, as its page shows it. */
export interface NativeLinkView {
  /** It is on `standby` while the board itself is on our broker. */
  state: 'connecting' | 'connected' | 'standby' | 'disconnected';
  address?: string;
  encrypted?: boolean;
  /** Its file has a new address or key, which the board has yet to be given. */
  isBehindFile?: boolean;
  problem?: NativeProblem;
  /** As it was last reached. */
  board?: NativeBoard;
}

export const adoptionSchema = z.object({
  address: apiAddressSchema.meta({
    monospace: true,
    size: 2,
    hint: 'Its IP address or name, with :port unless that is 6053',
  }),
  key: apiKeyOrNoneSchema
    .optional()
    .meta({ label: 'Encryption key', secret: true, size: 2, hint: 'From api: encryption: in its file, if it has one' }),
});

export const nativeLinkChangeSchema = z.object({
  address: apiAddressSchema.nullable().optional().meta({ description: "Null goes back to its file's" }),
  key: apiKeySchema.nullable().optional().meta({ description: "Null goes back to its file's, or to none" }),
  allowAddress: z.string().max(300).optional().meta({ description: 'The address that came in a kit or an import' }),
  acceptMac: z.string().max(100).optional().meta({ description: 'Of the board that has replaced the known one' }),
});
