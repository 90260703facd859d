import { SECRET_MASK } from '../../entities/entity';
import { Redactor } from '../../secrets/redactor';

/** The Wi-Fi passwords that boards were given from here. ESPHome logs one as it takes it, and may again as it connects. */
export class SentPasswords {
  private readonly passwords = new Set<string>();
  private redactor = new Redactor();

  add(password: string): void {
    if (password) this.redactor = new Redactor().with(this.passwords.add(password));
  }

  mask(text: string): string {
    return this.redactor.values(text);
  }

  /** Masks a text that comes in pieces. An end that may be the start of a password waits for the next piece. */
  stream() {
    let held = '';
    return {
      push: (piece: string): string => {
        const text = this.mask(held + piece);
        held = '';
        for (const password of this.passwords)
          for (let length = password.length - 1; length > held.length; length--)
            if (text.endsWith(password.slice(0, length))) held = password.slice(0, length);
        return text.slice(0, text.length - held.length);
      },
      end(): string {
        const rest = held && SECRET_MASK;
        held = '';
        return rest;
      },
    };
  }
}
