import { expect, test } from "vitest";
import { useInstallation } from "../test-support/installation.ts";
import { release, steps } from "./test-support/steps.ts";

const millrace = useInstallation({ scheduler: false });

test("a deploy that drops a task leaves a live run on its old code", async () => {
  const deploy = (rest) =>
    millrace.define(`${steps(millrace)} dag("live", {}, () => chain(step("a"), ${rest}));`, "live.ts");
  await deploy(`task("b", () => "old")(), step("dropped")`);
  const live = await millrace.trigger("live", { a: "hang" });
  await millrace.reaches(live, { a: "running" });
  await deploy(`task("b", () => "new")()`);
  expect(await millrace.results(await millrace.run("live"))).toEqual({ a: 1, b: "new" });
  release(millrace, live, "a");
  await millrace.ended(live);
  expect(await millrace.results(live)).toEqual({ a: 1, b: "old", dropped: 1 });
});

test("a number in a conf reaches the task with all its digits, or is refused", async () => {
  await millrace.define(`dag("digits", {}, () => task("a", () => String(context().conf.n))());`);
  const trigger = (conf) => millrace.value("select millrace.trigger_dag('digits', $1)", [conf]);
  await expect(trigger('{"deep": [{"n": 9007199254740993}]}')).rejects.toThrow(
    "9007199254740993 in this conf would lose",
  );
  for (const digits of ["9007199254740991", "0.1", '"9007199254740993"']) {
    const run = { dagId: "digits", runId: await trigger(`{"n": ${digits}}`) };
    await millrace.ended(run);
    expect(await millrace.results(run)).toEqual({ a: digits.replaceAll('"', "") });
  }
});
