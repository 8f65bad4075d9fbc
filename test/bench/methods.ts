/** How each measure is taken. Where contenders take turns, their samples alternate, so a busy moment hits them alike. */
export const METHODS: Record<string, string> = {
  keys: "CPU time of the whole Pi process at 120×40, for keys 30 ms apart: the median of five batches of 50, after two to warm up. The composer is measured first in the same process, on an empty transcript. Every viewer key scrolls. Median of three processes for each size, taking turns.",
  regularScreen: "As `keys`, for the 60 KiB plan, where Pi does not take the whole terminal.",
  longLine:
    "CPU time of Pi, for one `G` and for 40 editor keys at the end of the last line. The long line lies below the first screen, so `G` has to lay it out. Median of three processes, taking turns.",
  bursts:
    "Frames that Pi writes after one write to its terminal. The line number that results proves that nothing was lost.",
  unbracketed:
    'CPU time until the pasted text is on screen. "The review alone" gets it in reads of 4 KiB, in the benchmark\'s own process (median of 15). "All of Pi" gets it through a terminal (median of 7).',
  saving:
    "CPU time from the save key to the next frame, in the benchmark's own process. The plan has 60 KiB, and every comment is open. Median of 15, taking turns.",
  records: "Bytes of records for one draft and one revision that change the first and the last line. Mean of ten.",
  firstFrame:
    "From Pi's end-of-run event to the write of the review's first frame, against one render of the same reply by Pi's `Markdown` in that process. Median of seven processes.",
  command:
    "Wall time from starting the process to its first frame. The baseline is a minified bundle that lexes the plan with marked and draws one line with Ink. Median of 15, taking turns.",
  startUp:
    "From starting `pi --mode rpc` to its first answer. Median of 41, taking turns, after one run that lets Pi store the compiled code.",
  diffs: "In the benchmark's own process. Median of 21, or of 3 for the reversed text.",
  changes:
    "Wall time from `d` in the check to Pi's write of the frame, and scroll keys as in `keys`, through code not yet coloured. Median of three processes, taking turns.",
  manyChanges: "CPU time and heap of the controller alone, on a real repository. Median of three, taking turns.",
  alignment:
    "CPU time for parsing and aligning two revisions, in the benchmark's own process. One item in 50 moves, and one in 20 is reworded. Median of 11, taking turns.",
  hooks:
    "Time inside our hooks until they return or wait. Median of 31 turns while planning; restore is one sample. Half of the entries are our records.",
  workspace:
    "As `firstFrame` and `keys`, for a 60 KiB plan whose check has to go through the whole list of files. The first 50 keys arrive while that check runs. Median of nine processes, taking turns.",
  reopening: "Heap after a forced collection, and listeners on the process and its standard streams.",
  agentHook: "Wall time of the whole process. Median of 41, taking turns.",
  checkpoints:
    "Wall time, taking turns with `git status` in the same repository of small files, of which ten are modified and ten untracked. Median of 41, or of 11 for the large one.",
  check: "Wall time of the whole process, with every file modified. Median of five, taking turns.",
  bytes:
    "The model writes ten whole revisions of an 8 KiB plan, and then gets one more message. The session holds each plan twice: in the model's reply, and in our record.",
};
