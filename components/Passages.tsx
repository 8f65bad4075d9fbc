import type { ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import type { CommentRow, Passages as PassageRows } from "../src/review/kit/content.js";
import { Rows } from "./Rows.js";

export interface PassagesProps {
  readonly width: number;
  readonly hasFocus: boolean;
  /** A field that is open under one of the rows. */
  readonly field?: ReactNode;
}

interface Props<Row> extends PassagesProps {
  readonly content: PassageRows<Row>;
  /** Draws all of a row but the first cell, which is the pointer's. */
  paintRow(row: Row | CommentRow): string;
}

/** After the pointer, a mark and a space. */
const TEXT_COLUMN = 3;

/** Rows with a cursor and a selection, which the plan and the diff share. */
export function Passages<Row>({ content, width, hasFocus, field, paintRow }: Props<Row>): ReactNode {
  const { accent, bold, muted } = usePalette();
  const cursor = hasFocus ? bold(accent("❯")) : muted("›");
  const part = (rows: typeof content.rows): ReactNode => (
    <Rows
      rows={rows.map(
        ({ row, isCursor, isSelected }) => (isCursor ? cursor : isSelected ? accent("▌") : " ") + paintRow(row),
      )}
      width={width}
      targetAt={({ row, column }) => rows[row]?.target && { ...rows[row].target, column: column - TEXT_COLUMN }}
    />
  );
  return (
    <>
      {part(content.rows.slice(0, content.rowsAboveField))}
      {field}
      {part(content.rows.slice(content.rowsAboveField))}
    </>
  );
}
