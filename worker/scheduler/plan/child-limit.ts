/** Runs the work if there is room, and otherwise gives false at once. */
export type ChildLimit = (work: () => Promise<boolean>) => Promise<boolean>;

/** A custom timetable holds a job slot while its child process runs. Most slots must stay free, should some hang. */
export function childLimit(most: number): ChildLimit {
  let running = 0;
  return async (work) => {
    if (running >= most) return false;
    running++;
    try {
      return await work();
    } finally {
      running--;
    }
  };
}
