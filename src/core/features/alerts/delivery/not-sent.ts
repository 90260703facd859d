/** Why a delivery was not taken. `later` is tried for ever, `refused` a few times, and the others not again. */
export class NotSent extends Error {
  constructor(
    readonly kind: 'later' | 'refused' | 'failed' | 'skipped',
    message: string,
  ) {
    super(message);
  }
}
