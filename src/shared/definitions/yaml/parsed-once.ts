/** A folder's configurations share their packages, and each is asked about many times, so what a text gives is kept until memory is wanted. */
export function parsedOnce<T extends object>(parse: (text: string) => T): (text: string) => T {
  const byText = new Map<string, WeakRef<T>>();
  const collected = new FinalizationRegistry<string>((text) => byText.get(text)?.deref() ?? byText.delete(text));
  return (text) => {
    const known = byText.get(text)?.deref();
    if (known) return known;
    const parsed = parse(text);
    byText.set(text, new WeakRef(parsed));
    collected.register(parsed, text);
    return parsed;
  };
}
