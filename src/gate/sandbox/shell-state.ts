// Exports and the working directory reach a child shell by themselves. The rest of what a command prefix can set up in
// bash is printed as a script and piped in: as an argument, a prefix that loads nvm would exceed the size limit.

/** Variables that bash maintains, and those that the sandbox sets or removes. */
const NOT_COPIED = [
  "BASH*|COMP_*|DIRSTACK|EPOCH*|EUID|FUNCNAME|GROUPS|HISTCMD|LINENO|OLDPWD|PIPESTATUS|PPID|PWD|RANDOM|SECONDS",
  "SHELLOPTS|SHLVL|SRANDOM|UID|_|plan_name|TMPDIR|SSH_AUTH_SOCK",
].join("|");

const PRINT_VARIABLES = `compgen -v | while IFS= \\read -r plan_name; do case $plan_name in ${NOT_COPIED}) ;; *) \\declare -p "$plan_name";; esac; done`;

// `extglob` must be back before functions are parsed, and aliases come last, or they would rewrite the script itself.
const PRINT_ALL = `\\shopt -p; \\${PRINT_VARIABLES}; \\declare -f; \\set +o; \\alias -p`;

/** Prints bash's variables, functions, aliases and options; in another shell, nothing. */
export const PRINT_SHELL_STATE: string = `{ case \${BASH_VERSION-} in ?*) ${PRINT_ALL};; esac || :; } 2>/dev/null`;

/** Reads that script from stdin, then leaves stdin empty, as Pi does. */
export const RESTORE_SHELL_STATE: string = `{ plan_state=$(command -p cat); exec </dev/null; eval "unset plan_state; $plan_state"; } 2>/dev/null`;
