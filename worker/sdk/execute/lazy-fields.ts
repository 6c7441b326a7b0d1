const SOURCE = Symbol("source");

type Readers<Source> = Record<string, (source: Source) => unknown>;
type Fields<Given extends Readers<never>> = { readonly [Name in keyof Given]: ReturnType<Given[Name]> };

/**
 * Returns a function that gives an object these fields as getters of its own, so that a spread copies them.
 * All objects share the getters. V8 keeps an object literal's in its old space, with all that they refer to.
 */
export function lazyFields<Source, Given extends Readers<Source>>(
  readers: Given & Readers<Source>,
): <Base extends object>(base: Base, source: Source) => Base & Fields<Given> {
  const descriptors: PropertyDescriptorMap = {};
  for (const [name, read] of Object.entries<Readers<Source>[string]>(readers)) {
    descriptors[name] = {
      enumerable: true,
      configurable: true,
      get(this: { [SOURCE]: Source }) {
        return read(this[SOURCE]);
      },
    };
  }
  return (base, source) =>
    Object.defineProperties(Object.defineProperty(base, SOURCE, { value: source }), descriptors) as never;
}
