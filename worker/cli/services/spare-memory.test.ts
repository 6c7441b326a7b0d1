import { getHeapStatistics } from "node:v8";
import { afterEach, expect, test, vi } from "vitest";
import { releaseMemoryWhenQuiet } from "./spare-memory.ts";

vi.mock("node:v8", { spy: true });

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

test("garbage is collected once the process is quiet, and not while it is busy", async () => {
  vi.useFakeTimers({ toFake: ["setInterval"] });
  const load = { idle: 0, active: 0, utilization: 0.5 };
  vi.spyOn(performance, "eventLoopUtilization").mockReturnValue(load);
  const onFailure = vi.fn();
  releaseMemoryWhenQuiet(onFailure);
  const heapBytes = vi.mocked(getHeapStatistics).mockClear();
  const garbage = new WeakRef({});

  await vi.advanceTimersToNextTimerAsync();
  expect(heapBytes).not.toHaveBeenCalled();
  load.utilization = 0;
  await vi.advanceTimersToNextTimerAsync();
  await expect.poll(() => heapBytes.mock.calls.length, { timeout: 20_000 }).toBe(2);
  expect(garbage.deref()).toBeUndefined();
  expect(onFailure).not.toHaveBeenCalled();
});
