/** A stretch of an option's text: the author's own, or a value that a template, an output or a variable put there. */
export interface TextPiece {
  readonly text: string;
  readonly isCode: boolean;
  /** The value has been through the `escape` filter. */
  readonly isHtml?: boolean;
}

/** A format such as HTML, in which the author writes markup and values must stay text. */
export interface Markup {
  /** Joins the pieces of one text. `path` leads to it, starting with the option's name. `options` are all, as written. */
  write(
    pieces: readonly TextPiece[],
    path: readonly (string | number)[],
    options: Readonly<Record<string, unknown>>,
  ): string;
  /** Refuses an output or a variable as the whole option, where it would surely have been meant as markup. */
  isCode?: boolean;
}
