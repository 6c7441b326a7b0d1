import { createTheme, type CSSVariablesResolver } from "@mantine/core";

const small = { defaultProps: { size: "sm" } };

export const theme = createTheme({
  fontFamily: '"Inter Variable", "Hiragino Sans", "Noto Sans CJK JP", "Yu Gothic UI", system-ui, sans-serif',
  fontFamilyMonospace: 'ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace',
  fontSizes: { xs: "0.75rem", sm: "0.8125rem", md: "0.875rem", lg: "1rem", xl: "1.25rem" },
  headings: {
    fontWeight: "600",
    sizes: { h1: { fontSize: "1.25rem" }, h2: { fontSize: "0.875rem" }, h3: { fontSize: "0.8125rem" } },
  },
  colors: {
    water: [
      "#e9f5f7",
      "#d3eaef",
      "#a9d6e0",
      "#7cc4d4",
      "#55b0c4",
      "#2f97ae",
      "#177f97",
      "#0d6a80",
      "#0b586b",
      "#094656",
    ],
    gray: [
      "#f6f7f7",
      "#eef0f1",
      "#e3e6e8",
      "#dbdfe2",
      "#c5cbcf",
      "#9aa3a9",
      "#5a656c",
      "#454f56",
      "#2e373d",
      "#1a2227",
    ],
    dark: [
      "#dfe5e8",
      "#bcc6cb",
      "#9aa7ae",
      "#6d7a82",
      "#313c43",
      "#273137",
      "#1e272c",
      "#171e22",
      "#11171a",
      "#0c1113",
    ],
  },
  black: "#1a2227",
  primaryColor: "water",
  primaryShade: 7,
  defaultRadius: 6,
  cursorType: "pointer",
  respectReducedMotion: true,
  components: {
    Text: small,
    Anchor: { defaultProps: { inherit: true } },
    ActionIcon: { defaultProps: { variant: "subtle", color: "gray" } },
    Paper: { defaultProps: { radius: 8 } },
    Tooltip: {
      defaultProps: { openDelay: 200, fz: "xs", events: { hover: true, focus: true, touch: false } },
    },
    Table: { defaultProps: { verticalSpacing: 8, horizontalSpacing: "sm", fz: "sm" } },
    Badge: { defaultProps: { variant: "default", radius: "sm", tt: "none", fw: 500 } },
    Modal: { styles: { title: { fontWeight: 600, overflowWrap: "anywhere" } } },
  },
});

/** Mantine's own shades for these fall short of AA contrast. */
const readable = {
  "--mantine-color-placeholder": "var(--mantine-color-dimmed)",
  "--mantine-color-error": "var(--state-failed)",
  "--mantine-color-red-text": "var(--state-failed)",
  "--mantine-color-red-filled": "#bb2d26",
  "--mantine-color-red-filled-hover": "#a0241e",
};

export const cssVariables: CSSVariablesResolver = () => ({ variables: {}, light: readable, dark: readable });
