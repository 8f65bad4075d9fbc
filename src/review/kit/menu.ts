export interface Menu<Option extends string> {
  readonly title: string;
  readonly text: string;
  /** Labels, in order. An option whose label is false is not offered. */
  readonly options: Readonly<Record<Option, string | false>>;
  /** Without one, the first option is selected. */
  readonly startOn?: NoInfer<Option>;
}

/** Each option that is offered, with its label. */
export function offeredBy<Option extends string>({ options }: Menu<Option>): [Option, string][] {
  return Object.entries(options).filter((entry): entry is [Option, string] => typeof entry[1] === "string");
}
