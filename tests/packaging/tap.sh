# What the scripts in this folder share: a scratch folder, and reporting in TAP.
# shellcheck shell=bash

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# run_cases FUNCTION...: each runs in the scratch folder, and fails at its first failing command.
run_cases() {
    local name number=0 status
    echo "1..$#"
    for name; do
        (
            set -Eeo pipefail
            trap 'echo "line $LINENO: $BASH_COMMAND" >&2' ERR
            cd "$scratch"
            "$name"
        ) >"$scratch/.log" 2>&1
        status=$?
        if ((status != 0)); then
            sed 's/^/# /' "$scratch/.log"
            printf 'not '
        fi
        echo "ok $((++number)) ${name//_/ }"
    done
}

# expect PATTERN COMMAND...: the command succeeds, and all that it prints matches the glob.
expect() {
    local output
    output=$("${@:2}")
    # shellcheck disable=SC2053
    [[ $output == $1 ]] || { echo "expected '$1' but got '$output'" && false; }
}
