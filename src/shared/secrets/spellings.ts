/** Each line of a secret, as YAML, JSON, Python, a URL or a C++ source would spell it. */
export function spellingsOf(secret: string): string[] {
  if (/^[\w-]*$/.test(secret)) return [secret];
  const octal = (character: string) =>
    [...new TextEncoder().encode(character)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');
  return secret.split(/\r?\n/).flatMap((untrimmed) => {
    const line = untrimmed.trim();
    return [
      line,
      line.replaceAll("'", "''"),
      line.replace(/['\\]/g, '\\$&'),
      JSON.stringify(line).slice(1, -1),
      line.replace(/["\\]|[^ -~]/gu, octal),
      encodeURIComponent(line.replace(/\p{Cs}/gu, '')),
    ];
  });
}
