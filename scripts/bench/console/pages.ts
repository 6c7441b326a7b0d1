import { lastWords, sizes } from "./dags/sizes.ts";

/** At least `least` elements in the window that match the selector and have the text. */
export interface Sight {
  selector: string;
  text?: string;
  least: number;
}

export interface Subject {
  title: string;
  path: string;
  /** What must all be on screen for the page to count as loaded. */
  content: Sight[];
  /** How it is moved, in pixels a step, and what must be on screen once it has moved. */
  motion?: { by: "wheel" | "drag"; step: number; over: string; content: Sight };
}

const amount = (count: number): string => count.toLocaleString("en");
const dagRows = { selector: "main tbody tr", text: "dag_", least: 10 };
const cells = { selector: "[role=gridcell] [data-state=success]", least: 500 };
const nodes = { selector: "[data-node][data-state=success]", least: 10 };
const logLines = { selector: "[role=region] [data-index]", text: "ok batch", least: 10 };

export const subjects: Subject[] = [
  {
    title: `Home, with ${amount(sizes.dags)} DAGs`,
    path: "/",
    content: [{ selector: "main a", text: lastWords, least: 1 }],
  },
  {
    title: `List of ${amount(sizes.dags)} DAGs`,
    path: "/dags",
    content: [dagRows],
    motion: { by: "wheel", step: 25, over: "main tbody tr", content: dagRows },
  },
  {
    title: `Grid of ${amount(sizes.tasks)} tasks by ${sizes.runs} runs`,
    path: `/dags/large?runs=${sizes.runs}`,
    content: [
      cells,
      { selector: `[aria-rowcount="${sizes.tasks + 1}"]`, least: 1 },
      { selector: `[role=columnheader]:nth-child(${sizes.runs + 1})`, least: 1 },
    ],
    motion: { by: "wheel", step: 60, over: "[role=grid]", content: cells },
  },
  {
    title: `Graph of ${amount(sizes.tasks)} tasks`,
    path: "/dags/large?tab=graph",
    content: [nodes],
    motion: { by: "drag", step: 15, over: "[role=group]:has(canvas)", content: nodes },
  },
  {
    title: `Log of ${amount(sizes.logLines)} lines`,
    path: "/dags/talkative/runs/long/tasks/talk",
    content: [logLines, { selector: "[data-failing]", text: lastWords, least: 1 }],
    motion: { by: "wheel", step: -60, over: "[role=region]:has([data-index])", content: logLines },
  },
];
