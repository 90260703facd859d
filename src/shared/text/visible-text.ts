/** A board's own words, without the characters that would steer a terminal or reorder the text around them. */
export const visibleText = (text: string) => text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, '').trim();
