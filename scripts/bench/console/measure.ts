import type { Page } from "playwright-core";
import type { Sight, Subject } from "./pages.ts";

// The little of the browser that this uses. The DOM's own types would leak into all the code for Node.
interface PageElement {
  outerHTML: string;
  textContent: string;
  getBoundingClientRect(): Record<"top" | "right" | "bottom" | "left", number>;
}
declare const document: { URL: string; querySelectorAll(selector: string): Iterable<PageElement> };
declare const innerWidth: number, innerHeight: number;
declare function requestAnimationFrame(callback: (time: number) => void): number;
declare function cancelAnimationFrame(request: number): void;

const stepsEachWay = 60;

/** Runs in the page. The time since navigation began, once a frame with all of these has been drawn. */
async function awaitSights(sights: Sight[]): Promise<number> {
  const isSeen = ({ selector, text = "", least }: Sight): boolean =>
    [...document.querySelectorAll(selector)].filter((element) => {
      const { top, right, bottom, left } = element.getBoundingClientRect();
      return (
        bottom > 0 &&
        right > 0 &&
        top < innerHeight &&
        left < innerWidth &&
        element.textContent.includes(text)
      );
    }).length >= least;
  const deadline = performance.now() + 60_000;
  do {
    if (performance.now() > deadline)
      throw new Error(
        `${document.URL} never showed ${JSON.stringify(sights.filter((sight) => !isSeen(sight)))}`,
      );
    await new Promise(requestAnimationFrame);
  } while (!sights.every(isSeen));
  await new Promise(requestAnimationFrame);
  return performance.now();
}

/** Runs in the page. */
function recordFrames(): { stop: () => number[] } {
  const times: number[] = [];
  let request = requestAnimationFrame(function note() {
    times.push(performance.now());
    request = requestAnimationFrame(note);
  });
  return {
    stop() {
      cancelAnimationFrame(request);
      return times.slice(1).map((time, index) => time - times[index]!);
    },
  };
}

export async function timeLoad(page: Page, { path, content }: Subject): Promise<number> {
  await page.goto("about:blank");
  await page.goto(path, { waitUntil: "commit" });
  return page.evaluate(awaitSights, content);
}

/** The milliseconds between frames while the mouse moves the content away and back. */
export async function timeFrames(page: Page, motion: NonNullable<Subject["motion"]>): Promise<number[]> {
  const { by, step, over, content } = motion;
  const place = (): Promise<string> =>
    page
      .locator(content.selector)
      .last()
      .evaluate((element: PageElement) =>
        JSON.stringify([element.outerHTML, element.getBoundingClientRect()]),
      );
  const box = (await page.locator(over).first().boundingBox())!;
  const pointer = { x: box.x + box.width - 100, y: box.y + box.height / 2 };
  await page.mouse.move(pointer.x, pointer.y);
  if (by === "drag") await page.mouse.down();

  const frames: number[] = [];
  for (const distance of [step, -step]) {
    const before = await place();
    const recording = await page.evaluateHandle(recordFrames);
    for (let count = 0; count < stepsEachWay; count++) {
      if (by === "wheel") await page.mouse.wheel(0, distance);
      else await page.mouse.move((pointer.x -= distance), pointer.y);
    }
    frames.push(...(await recording.evaluate(({ stop }) => stop())));
    await page.evaluate(awaitSights, [content]);
    if ((await place()) === before) throw new Error(`${page.url()} did not move`);
  }
  return frames;
}
