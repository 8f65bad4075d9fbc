import { type ParsedCall, READS, type Rule, type Rules, WRITES } from "../rule.js";
import { READ_ONLY, type ShellVerdict, scratchWork, unknown, writes } from "../verdict.js";

const CONTAINER_READS = "ps ls list images inspect logs history port top stats version info search df show";
const CONTAINER_CHANGES = "rm rmi prune create pull push build start stop restart kill up down cp tag";
const CONTAINER_TOPIC: Rule = { flags: "", subcommands: { [CONTAINER_READS]: READS, [CONTAINER_CHANGES]: WRITES } };
const COMPOSE: Rule = {
  flags: "",
  values: "-f -p --file --project-name --profile --env-file",
  subcommands: {
    config: { writes: "-o --output --lock-image-digests" },
    [CONTAINER_READS]: READS,
    [CONTAINER_CHANGES]: WRITES,
  },
};
const KUBECTL_QUERY: Rule = {
  runs: "--kubeconfig --cache-dir --profile --profile-output --log-file",
  values: "-n -o -l",
};

export const SYSTEM: Rules = {
  "uname whoami id groups who w uptime nproc free locale getconf getent printenv tty sleep": READS,
  "ps pgrep pidof pstree lsof netstat lscpu lsblk lsb_release sw_vers vm_stat whatis apropos": READS,
  arch: { flags: "", maxOperands: 0, reason: "runs another program" },
  hostname: { flags: "-f -s -i -I -d", maxOperands: 0, reason: "renames the machine" },
  date: {
    flags: "-u -R -I --utc --iso-8601 --rfc-3339 --rfc-email",
    values: "-d -r -v --date --reference",
    queries: "-Iseconds -Iminutes -Idate",
    writes: "--set",
    check: judgeDate,
  },
  ss: { writes: "-K -D --kill --diag" },
  man: { flags: "-k -f -w -a" },
  "docker podman": {
    flags: "",
    queries: "-v",
    subcommands: {
      compose: COMPOSE,
      "container image volume network context system": CONTAINER_TOPIC,
      [CONTAINER_READS]: READS,
      [CONTAINER_CHANGES]: WRITES,
    },
  },
  "docker-compose": COMPOSE,
  kubectl: {
    flags: "",
    values: "-n --namespace --context",
    subcommands: {
      "get describe logs top explain version api-resources": KUBECTL_QUERY,
      config: { flags: "", subcommands: { "current-context get-contexts view": KUBECTL_QUERY } },
      "apply create delete edit patch replace scale label annotate": WRITES,
    },
  },
  journalctl: {
    flags: "-b -e -f -k -q -r -x --user --no-pager --reverse",
    values: "-u -n -o -p -t -g --unit --lines --output --priority --since --until --grep",
  },
  systemctl: {
    flags: "--user --no-pager",
    subcommands: {
      "status show cat is-active is-enabled list-units list-unit-files": { runs: "-H --host" },
      "start stop restart reload enable disable mask": WRITES,
    },
  },
  "kill pkill killall": {
    custom: ({ text, scratch }) => (scratch.hasJobs ? scratchWork : writes)(text, "stops processes"),
  },
  "reboot shutdown umount mkfs": WRITES,
};

/** An operand that is not a `+format` sets the clock. */
function judgeDate({ operands, text }: ParsedCall): ShellVerdict {
  return operands.every(({ prefix }) => prefix.startsWith("+")) ? READ_ONLY : unknown(text, "may set the clock");
}
