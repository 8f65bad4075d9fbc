import { quote } from "./quote.js";

export interface SandboxExec {
  readonly kind: "sandbox-exec";
  readonly program: string;
  readonly overlay: false;
  /** Where each command's own temp folder is made. Links are resolved, as the profile matches real paths. */
  readonly tempFolder: string;
}

// In a profile, the last rule that matches wins.
const READ_ONLY = [
  "(version 1)",
  "(allow default)",
  "(deny file-write*)",
  '(allow file-write* (subpath (param "TEMP")))',
  '(allow file-write-data (literal "/dev/null") (literal "/dev/zero") (literal "/dev/dtracehelper") (subpath "/dev/fd"))',
  "(deny appleevent-send lsopen job-creation user-preference-write)",
  "(deny signal)",
  "(allow signal (target same-sandbox))",
  "(deny network*)",
];

/** IP only: the one local socket left open is the name resolver's. */
const NETWORK = '(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))';

/** Shell text that runs the words after it under macOS's `sandbox-exec`. */
export function sandboxExecLauncher(sandbox: SandboxExec, network: boolean): string {
  const profile = [...READ_ONLY, ...(network ? [NETWORK] : [])].join(" ");
  return [
    `plan_temp=$(/usr/bin/mktemp -d ${quote(`${sandbox.tempFolder}/pi-plan-XXXXXXXX`)}) || exit`,
    `\\trap '/bin/rm -rf "$plan_temp"' EXIT`,
    "\\unset SSH_AUTH_SOCK",
    `TMPDIR=$plan_temp ${quote(sandbox.program)} -D "TEMP=$plan_temp" -p ${quote(profile)}`,
  ].join("\n");
}
