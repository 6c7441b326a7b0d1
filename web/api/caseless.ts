/** Ignoring case takes most of a search's time, and makes no difference to a date or a number. */
export const isCaseless = (text: string): boolean => /^[\d:.+-]*$/.test(text);
