// Preloaded into one worker and its runners. Their time of day is days out, and jumps between past and future.
const trueNow = Date.now;
const wrongNow = (): number => trueNow() + (Math.floor(trueNow() / 7000) % 2 === 0 ? 3 : -2) * 86_400_000;

Date.now = wrongNow;
globalThis.Date = new Proxy(Date, {
  construct: (target, args, newTarget): object =>
    Reflect.construct(target, args.length === 0 ? [wrongNow()] : args, newTarget) as object,
});
