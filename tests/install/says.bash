# says TEXT COMMAND...: fails, with the command's output, unless that succeeds and holds the text.
says() {
    local output
    if ! output=$("${@:2}" 2>&1) || [[ $output != *"$1"* ]]; then
        printf '%s\nfailed, or did not say "%s":\n%s\n' "${*:2}" "$1" "$output" >&2
        return 1
    fi
}
