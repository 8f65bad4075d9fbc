# What an agent's settings run: hook.sh always|follow-up NODE SCRIPT hook AGENT
# It is a file of its own, because an agent may give its hooks to a shell such as fish.
when=$1 node=$2 agent=$5
shift 2

start() {
  # A version manager may remove this Node. The one on the PATH then takes over.
  [ -x "$node" ] || node=$(command -v node) && exec "$node" "$@"
  # On the shell's own 127, Gemini would refuse the prompt.
  echo "plan-review cannot find Node. Put it on the PATH, and run plan-review setup again." >&2
  exit 1
}

[ "$when" = always ] && start "$@"

# A follow-up comes with every turn, so Node starts only if a file of hook/memory.ts is named after the event's session.
event=$(command -p cat)
for memory in "${XDG_STATE_HOME:-$HOME/.local/state}/plan-review/sessions/$agent-"*.json; do
  [ -e "$memory" ] || continue
  session=${memory##*/"$agent"-}
  # Codex's "clear context" starts a new session with a prompt that names this file.
  case $event in *"${session%.json}"* | *approved-plan.md*)
    start "$@" <<END
$event
END
  esac
done
echo '{}'
