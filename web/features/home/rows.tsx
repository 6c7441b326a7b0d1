import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "@/ui/link.tsx";
import classes from "./home.module.css";
import { useT } from "./messages.ts";

interface RowProps {
  mark: ReactNode;
  title: string;
  /** Follows the title, in a lighter weight. */
  part?: string | null;
  aside?: ReactNode;
  href?: string;
  children?: ReactNode;
}

export function Row({ mark, title, part, aside, href, children }: RowProps): ReactNode {
  const content = (
    <>
      {mark}
      <div>
        <b>{title}</b>
        {part && <span className={classes.part}>{part}</span>}
      </div>
      <div className={classes.aside}>{aside}</div>
      {children && <div className={classes.detail}>{children}</div>}
    </>
  );
  return href ? (
    <Link href={href} className={classes.row}>
      {content}
    </Link>
  ) : (
    <div className={classes.row}>{content}</div>
  );
}

interface RowsProps<Item> {
  of: { totalCount: number; nodes: Item[] } | null;
  none?: string;
  /** A page that lists them all. */
  allAt?: string;
  children: (item: Item) => ReactNode;
}

/** The first few of a list, and how many more there are. */
export function Rows<Item>({ of, none, allAt, children }: RowsProps<Item>): ReactNode {
  const t = useT();
  if (!of?.nodes.length)
    return (
      none && (
        <Text c="dimmed" px="md" py="sm">
          {none}
        </Text>
      )
    );
  const count = of.totalCount - of.nodes.length;
  return (
    <ul className={classes.rows}>
      {of.nodes.map((item, position) => (
        <li key={position}>{children(item)}</li>
      ))}
      {count > 0 && (
        <li className={classes.more}>
          {allAt ? <Link href={allAt}>{t("more", { count })}</Link> : t("more", { count })}
        </li>
      )}
    </ul>
  );
}
