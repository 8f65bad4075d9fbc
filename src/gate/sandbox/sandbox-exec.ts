import { quote } from "./quote.js";

export interface SandboxExec {
  readonly kind: "sandbox-exec";
  readonly program: string;
  readonly overlay: false;
  readonly netstat: string;
  /** Where a command's own temp folder is made. Links are resolved, as the profile matches real paths. */
  readonly tempFolder: string;
}

// In a profile, the last rule that matches wins.
const READ_ONLY = [
  "(version 1)",
  "(allow default)",
  "(deny file-write*)",
  '(allow file-write* (subpath (param "TEMP")))',
  '(allow file-write-data (literal "/dev/null") (literal "/dev/zero") (literal "/dev/dtracehelper") (subpath "/dev/fd"))',
  // Apple's bash 3.2 ignores TMPDIR for heredocs. It asks whether it may write in these folders, then does so.
  '(allow file-write-data (literal "/private/var/tmp") (literal "/private/tmp"))',
  '(allow file-write* (regex #"^/private(/var)?/tmp/sh-thd[^/]*$"))',
  // ps is set-user-ID, which no sandbox may run. It only reads, and starts nothing.
  '(allow process-exec (literal "/bin/ps") (with no-sandbox))',
  "(deny appleevent-send lsopen job-creation user-preference-write)",
  "(deny signal)",
  "(allow signal (target same-sandbox))",
  "(deny network*)",
  '(allow network-bind network-inbound (local ip "localhost:*"))',
  '(allow network-outbound (remote ip "localhost:*"))',
].join(" ");

/** IP only: the one local socket left open is the name resolver's. */
const NETWORK = ' (allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))';

/** macOS has only one loopback. A test may use it, but not the ports of servers that were there before. */
const DENY_LISTENING = String.raw`$NF == "LISTEN" { sub(/.*\./, "", $4); printf " (deny network-outbound (remote ip \"localhost:%d\"))", $4 }`;

/** Shell text that runs the words after it under macOS's `sandbox-exec`. */
export function sandboxExecLauncher(sandbox: SandboxExec, network: boolean, scratch?: string): string {
  const tempFolder = scratch
    ? [`plan_temp=${quote(scratch)}`]
    : [
        `plan_temp=$(/usr/bin/mktemp -d ${quote(`${sandbox.tempFolder}/pi-plan-XXXXXXXX`)}) || exit`,
        `\\trap '/bin/rm -rf "$plan_temp"' EXIT`,
      ];
  const networkRules = network
    ? quote(NETWORK)
    : `$(${quote(sandbox.netstat)} -an -p tcp | /usr/bin/awk ${quote(DENY_LISTENING)})`;
  return [
    ...tempFolder,
    `plan_network=${networkRules}`,
    "\\unset SSH_AUTH_SOCK",
    `TMPDIR=$plan_temp ${quote(sandbox.program)} -D "TEMP=$plan_temp" -p ${quote(READ_ONLY)}"$plan_network"`,
  ].join("\n");
}
