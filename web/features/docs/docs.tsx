import { Anchor, Text, Typography } from "@mantine/core";
import { memo, type ReactNode } from "react";
import Markdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { Snippet } from "../source/highlight.tsx";
import classes from "./docs.module.css";
import { useT } from "./messages.ts";

export interface DocTexts {
  docMd?: string;
  doc?: string;
  docJson?: string;
  docYaml?: string;
}

/** Docs are written in indented template strings, and Markdown would take all that for code. */
function withoutIndent(text: string): string {
  const [first = "", ...rest] = text.split(/\r?\n/);
  const indents = rest.filter((line) => line.trim()).map((line) => line.search(/\S/));
  const isBelowQuote = first.trim() === "";
  const indent = isBelowQuote ? indents.reduce((least, own) => Math.min(least, own), Infinity) : 0;
  return [...(isBelowQuote ? [] : [first]), ...rest.map((line) => line.slice(indent))].join("\n");
}

function OutLink({ href, children }: { href?: string; children?: ReactNode }): ReactNode {
  if (!href) return children;
  return (
    <Anchor href={href} target={href.startsWith("#") ? undefined : "_blank"} rel="noreferrer">
      {children}
    </Anchor>
  );
}

/** Loading an image would tell its host who reads the page. */
function ImageLink({ src, alt }: { src?: unknown; alt?: string }): ReactNode {
  const href = typeof src === "string" ? src : "";
  return <OutLink href={href}>{useT()("image", { name: alt || href })}</OutLink>;
}

const components: Components = {
  h1: "h3",
  h2: "h4",
  h3: "h5",
  h4: "h6",
  h5: "h6",
  a: OutLink,
  img: ImageLink,
  input: ({ checked }) => (checked ? "☑" : "☐"),
  pre({ node }) {
    const code = node?.children[0];
    if (code?.type !== "element") return null;
    const text = code.children.map((child) => (child.type === "text" ? child.value : "")).join("");
    return <Snippet text={text} language={String(code.properties.className).replace("language-", "")} />;
  },
};

/** A DAG's or a task's docs. HTML in Markdown shows as text. */
export const Docs = memo(function Docs({ docs }: { docs: DocTexts }): ReactNode {
  const { docMd, doc, docJson, docYaml } = docs;
  return (
    <div className={classes.docs}>
      {docMd && (
        <Typography>
          <Markdown remarkPlugins={[remarkGfm]} components={components}>
            {withoutIndent(docMd)}
          </Markdown>
        </Typography>
      )}
      {doc && <Text style={{ whiteSpace: "pre-wrap" }}>{withoutIndent(doc)}</Text>}
      {docJson && <Snippet text={withoutIndent(docJson)} language="js" />}
      {docYaml && <Snippet text={withoutIndent(docYaml)} language="yaml" />}
    </div>
  );
});
