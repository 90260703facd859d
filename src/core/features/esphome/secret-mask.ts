import { SECRET_MASK } from '@shared/entities/entity';
import { spellingsOf } from '@shared/secrets/spellings';

/** A shorter secret is hidden only as a whole word, or it would shred the log. */
const SHORT = 4;

const literally = (text: string) => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');

/** Hides secrets in a line of ESPHome's output, also as YAML, Python and C++ quote them. */
export function secretMask(secrets: string[]): (line: string) => string {
  const forms = secrets.flatMap(spellingsOf).filter(Boolean);
  if (forms.length === 0) return (line) => line;
  const patterns = [...new Set(forms)]
    .sort((a, b) => b.length - a.length)
    .map((form) => (form.length < SHORT ? `(?<!\\w)${literally(form)}(?!\\w)` : literally(form)));
  const anySecret = new RegExp(patterns.join('|'), 'g');
  return (line) => line.replace(anySecret, SECRET_MASK);
}
