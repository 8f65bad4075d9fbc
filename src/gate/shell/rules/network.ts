import { isDiscardOrOutput } from "../redirects.js";
import { hasOption, isListed, optionValues, type ParsedCall, READS, type Rule, type Rules } from "../rule.js";
import { READ_ONLY, type ShellVerdict, unknown, worst, writes } from "../verdict.js";

const REMOTE_CHANGE: Rule = { base: "writes", reason: "changes something here or on a server" };
const GH_VIEW: Rule = { runs: "-w --web", values: "-R -q -t -L -S --repo --json --jq --template --limit --search" };

const GH_TOPIC: Rule = {
  flags: "",
  values: "-R --repo",
  subcommands: {
    "list ls view status diff checks": GH_VIEW,
    "create edit close reopen merge comment review delete checkout clone fork download upload run rerun cancel set sync ready":
      REMOTE_CHANGE,
  },
};

export const NETWORK: Rules = {
  "dig nslookup host": READS,
  curl: {
    flags:
      "-s -S -L -f -I -i -v -k -g -G -N -4 -6 --silent --show-error --location --fail --fail-with-body --head --include --verbose --insecure --globoff --get --compressed --no-progress-meter --http1.1 --http2",
    values:
      "-H -A -X -o -D -w -m -r -d --header --user-agent --request --output --dump-header --write-out --max-time --connect-timeout --retry --max-redirs --range --data --data-urlencode",
    writes:
      "-O -J -T -F -c --remote-name --remote-name-all --upload-file --form --json --data-raw --data-binary --cookie-jar",
    queries: "-V",
    check: judgeCurl,
  },
  wget: {
    flags: "-q -S --quiet --spider --server-response",
    values: "-O -T -t --output-document --timeout --tries",
    check: (call) => {
      const files = optionValues(call, "-O --output-document");
      const prints = files.length > 0 ? files.every(isShown) : hasOption(call, "--spider");
      return prints ? judgeRequest(call) : writes(call.text, "saves a download");
    },
  },
  gh: {
    flags: "",
    subcommands: {
      "pr issue repo release run workflow gist label cache ruleset": GH_TOPIC,
      "search status": GH_VIEW,
      "help version": READS,
      auth: { flags: "", subcommands: { status: { flags: "" }, "login logout refresh switch": REMOTE_CHANGE } },
      api: {
        flags: "-i --include --paginate --slurp --silent",
        values: "-X -H -q -t -f -F --method --header --jq --template --field --raw-field",
        writes: "--input",
        check: judgeGhApi,
      },
    },
  },
};

function isShown(file: string | undefined): boolean {
  return file === "-" || isDiscardOrOutput(file);
}

function judgeMethod(call: ParsedCall, options: string): ShellVerdict {
  const fetches = optionValues(call, options).every((method) => isListed("GET HEAD", method?.toUpperCase()));
  return fetches ? READ_ONLY : writes(call.text, "sends a request that can change something");
}

/** A request may only carry text that the command shows: no file, no variable from outside, no command's output. */
function judgeRequest({ options, operands, text }: ParsedCall): ShellVerdict {
  const shown = options.every(({ value }) => !value || !/^([^=: ]*@|\w+=@)/.test(value.value ?? "@"));
  const web = operands.every(
    ({ value, prefix, shape }) =>
      (value !== undefined || shape === "word") &&
      (/^https?:\/\//.test(prefix) || /^(?!(dict|ftp|smtp|imap|pop3|ldap)\.)\/?[\w.-]+(:\d+)?(\/|$)/.test(value ?? "")),
  );
  return shown && web ? READ_ONLY : unknown(text, "sends more than a plain web request");
}

function judgeCurl(call: ParsedCall): ShellVerdict {
  const saves =
    !optionValues(call, "-o -D --output --dump-header").every(isShown) ||
    optionValues(call, "-w --write-out").some((format) => format?.includes("%output{"));
  const posts = hasOption(call, "-d --data --data-urlencode") && !hasOption(call, "-G --get");
  return worst([
    saves ? writes(call.text, "writes to a file") : READ_ONLY,
    posts ? writes(call.text, "sends data to a server") : READ_ONLY,
    judgeMethod(call, "-X --request"),
    judgeRequest(call),
  ]);
}

function judgeGhApi(call: ParsedCall): ShellVerdict {
  const fields = optionValues(call, "-f -F --field --raw-field");
  if (fields.some((field) => field === undefined || field.includes("=@"))) {
    return unknown(call.text, "sends a field that is not known until it runs");
  }
  // Fields turn the request into a POST, but a GraphQL query is a POST that only reads.
  const asks = call.operands[0]?.value === "graphql" && !fields.some((field) => field?.includes("mutation"));
  const posts = fields.length > 0 && !asks && !hasOption(call, "-X --method");
  return posts ? writes(call.text, "sends data to a server") : judgeMethod(call, "-X --method");
}
