export interface CommandInfo {
  readonly keys: readonly string[];
  /** For help and the docs. */
  readonly about: string;
  /** What it does on other screens. Only the docs add this, since help is about one screen. */
  readonly elsewhere?: string;
  /** For the footer. A command without one is listed only in help. */
  readonly hint?: string;
}

/** The one key table. It drives matching, footer hints, help and the docs. A letter has one meaning. */
export const COMMAND_GROUPS = {
  Review: {
    approve: { keys: ["a"], about: "approve, in two steps", hint: "approve" },
    comment: {
      keys: ["c"],
      about: "comment on the item at the cursor; on a comment, edit it or answer",
      elsewhere: "in an approval, add a note",
      hint: "comment",
    },
    feedback: { keys: ["f"], about: "send your comments and feedback", hint: "feedback" },
    edit: { keys: ["e"], about: "edit the plan at the cursor", hint: "edit" },
    diff: { keys: ["d"], about: "see what changed", hint: "diff" },
    nextChange: { keys: ["]"], about: "go to the next new reply, change or comment", hint: "next" },
    previousChange: { keys: ["["], about: "go to the previous one" },
    resolve: {
      keys: ["R"],
      about: "resolve the thread at the cursor, or reopen it",
      elsewhere: "in the check, also accept a departure, or tick a manual check or an unclear result",
      hint: "resolve",
    },
    select: { keys: ["v"], about: "select a range, to comment on it or copy it" },
    copy: { keys: ["y"], about: "copy the selection, or the whole plan, as Markdown", hint: "copy" },
    deleteComment: { keys: ["delete", "backspace"], about: "delete the comment at the cursor", hint: "delete" },
    missing: { keys: ["M"], about: "turn the missing file references into a comment", hint: "report missing" },
    drop: { keys: ["-"], about: "drop the step at the cursor, or the selection, and renumber" },
    externalEditor: {
      keys: ["ctrl+g", "alt+e"],
      about: "edit the plan, or the open file, in your own editor",
      hint: "$EDITOR",
    },
    history: { keys: ["h"], about: "list the revisions", hint: "history" },
    save: { keys: ["s"], about: "save the plan to a file", hint: "save" },
    exit: { keys: ["x"], about: "leave Plan Mode" },
  },
  Reading: {
    up: { keys: ["up", "k"], about: "up" },
    down: { keys: ["down", "j"], about: "down" },
    pageUp: { keys: ["pageup"], about: "a page up" },
    pageDown: { keys: ["pagedown", "space"], about: "a page down" },
    top: { keys: ["g", "home"], about: "to the top" },
    bottom: { keys: ["G", "end"], about: "to the end" },
    panLeft: { keys: ["left"], about: "pan a wide drawing left", hint: "pan" },
    panRight: { keys: ["right"], about: "pan a wide drawing right", hint: "pan" },
    note: { keys: ["w"], about: "read all that the model said" },
    search: { keys: ["/"], about: "search", hint: "search" },
    nextMatch: { keys: ["n"], about: "next match", hint: "next match" },
    previousMatch: { keys: ["N"], about: "previous match" },
    outline: {
      keys: ["o"],
      about: "outline of headings and steps",
      elsewhere: "in an approval, all that it covers",
      hint: "outline",
    },
    source: { keys: ["S"], about: "rendered Markdown or exact source", hint: "source" },
    focus: { keys: ["tab", "shift+tab"], about: "move to the other pane", hint: "other pane" },
    help: { keys: ["?"], about: "the list of keys", hint: "help" },
  },
  Revisions: {
    split: { keys: ["t"], about: "unified or side by side", hint: "layout" },
    olderBase: { keys: ["left"], about: "compare with an older revision", hint: "older" },
    newerBase: { keys: ["right"], about: "compare with a newer revision", hint: "newer" },
    mark: { keys: ["v"], about: "select a revision in the history to compare with", hint: "select" },
    restore: { keys: ["u"], about: "go back to a revision, which is stored as a new one", hint: "restore" },
  },
  Dialogs: {
    confirm: {
      keys: ["enter"],
      about: "choose",
      elsewhere: "in the plan, open a cited file or a fold",
      hint: "choose",
    },
    next: { keys: ["right", "down"], about: "next choice", hint: "select" },
    previous: { keys: ["left", "up"], about: "previous choice" },
    toggle: { keys: ["space"], about: "tick or untick", hint: "toggle" },
    nextTab: { keys: ["tab", "right"], about: "next question", hint: "next" },
    previousTab: { keys: ["shift+tab", "left"], about: "previous question" },
    notes: { keys: ["c"], about: "add a note to an answer", hint: "note" },
    later: { keys: ["l"], about: "put the questions aside without skipping them", hint: "later" },
    extent: { keys: ["b"], about: "at step 1 of an approval, choose how far to build", hint: "how far" },
    model: { keys: ["m"], about: "at step 1 of an approval, choose the implementation model", hint: "model" },
  },
  "After approval": {
    verify: {
      keys: ["T"],
      about: "run the plan's verification, after a confirmation",
      elsewhere: "in an approval, have it run whenever the model stops",
      hint: "verify",
    },
    sendFailure: { keys: ["F"], about: "send what failed to the model", hint: "send failure" },
    remaining: {
      keys: ["r"],
      about: "go on with the remaining steps: approve more, or ask for them",
      hint: "remaining",
    },
    plan: { keys: ["p"], about: "read the approved plan", hint: "plan" },
    amend: { keys: ["A"], about: "go back to planning on this plan", hint: "amend" },
    done: { keys: ["D"], about: "close the plan", hint: "done" },
    viewed: { keys: ["V"], about: "mark the file as viewed, fold it and go on", hint: "viewed" },
    undoChange: { keys: ["u"], about: "undo the change or the file at the cursor", hint: "undo" },
    nextFile: { keys: ["right"], about: "go to the next file", hint: "next file" },
    previousFile: { keys: ["left"], about: "go to the previous file" },
  },
  "Text fields": {
    submit: { keys: ["ctrl+s", "alt+s"], about: "save or send", hint: "save" },
    newline: { keys: ["enter", "shift+enter", "ctrl+j", "alt+enter"], about: "add a line", hint: "new line" },
    complete: { keys: ["tab", "enter"], about: "after @, take the selected file", hint: "complete" },
    indent: { keys: ["tab"], about: "indent by two spaces" },
    undo: {
      keys: ["ctrl+z", "ctrl+_", "ctrl+-"],
      about: "undo",
      elsewhere: "in the plan, bring back a deleted comment or a dropped step",
      hint: "undo",
    },
    redo: { keys: ["ctrl+y", "ctrl+shift+z"], about: "redo" },
    revert: { keys: ["ctrl+r"], about: "start again from the saved text", hint: "revert" },
    left: { keys: ["left", "ctrl+b"], about: "a character left" },
    right: { keys: ["right", "ctrl+f"], about: "a character right" },
    wordLeft: { keys: ["ctrl+left", "alt+left", "alt+b"], about: "a word left" },
    wordRight: { keys: ["ctrl+right", "alt+right", "alt+f"], about: "a word right" },
    lineStart: { keys: ["home", "ctrl+a"], about: "start of the line" },
    lineEnd: { keys: ["end", "ctrl+e"], about: "end of the line" },
    textStart: { keys: ["ctrl+home"], about: "start of the text" },
    textEnd: { keys: ["ctrl+end"], about: "end of the text" },
    deleteLeft: { keys: ["backspace", "shift+backspace"], about: "delete a character left" },
    deleteRight: { keys: ["delete", "ctrl+d"], about: "delete a character right" },
    deleteWordLeft: { keys: ["ctrl+w", "alt+backspace", "ctrl+backspace"], about: "delete a word left" },
    deleteWordRight: { keys: ["alt+d", "ctrl+delete", "alt+delete"], about: "delete a word right" },
    deleteToStart: { keys: ["ctrl+u"], about: "delete to the start of the line" },
    deleteToEnd: { keys: ["ctrl+k"], about: "delete to the end of the line" },
  },
  Everywhere: {
    back: { keys: ["escape", "q"], about: "back, or close", hint: "back" },
    close: { keys: ["ctrl+c"], about: "close from anywhere; what you typed is kept" },
  },
} satisfies Record<string, Record<string, CommandInfo>>;

type Groups = typeof COMMAND_GROUPS;
export type Command = { [Group in keyof Groups]: keyof Groups[Group] }[keyof Groups];

export const COMMANDS: Readonly<Record<Command, CommandInfo>> = Object.assign({}, ...Object.values(COMMAND_GROUPS));

/** Approving takes these, so no setting can put them on a key that is typed by accident. */
export const FIXED_COMMANDS: ReadonlySet<string> = new Set<Command>(["confirm", "next", "previous", "close"]);
