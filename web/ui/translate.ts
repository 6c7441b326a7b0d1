import { createTranslator } from "use-intl/core";
import { type Locale, usePreferences } from "./preferences.tsx";

type Messages = Record<string, readonly [english: string, japanese: string]>;
type Translator<M extends Messages> = ReturnType<typeof createTranslator<{ [Key in keyof M]: M[Key][0] }>>;

/**
 * Makes a feature's `useT` from its ICU messages. Each is written in both languages at once, so a missing
 * translation, key or argument is a type error.
 */
export function defineMessages<const M extends Messages>(messages: M): () => Translator<M> {
  function translatorFor(locale: Locale, column: 0 | 1): Translator<M> {
    const texts = Object.fromEntries(Object.entries(messages).map(([key, both]) => [key, both[column]]));
    return createTranslator({ locale, messages: texts });
  }
  const translators = { en: translatorFor("en", 0), ja: translatorFor("ja", 1) };
  return function useT() {
    return translators[usePreferences().locale];
  };
}
