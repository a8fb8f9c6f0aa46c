# shellcheck shell=bash
# Bash completion for clleak. Commands, options and scenarios come from the program itself.

_clleak_words() {
    local clleak=$1 current=$2 previous=$3 command=${COMP_WORDS[1]}
    if [ "$COMP_CWORD" -eq 1 ]; then
        echo --help --version
        "$clleak" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
    elif [ "$previous" = --fail-on ]; then
        echo leak crash timeout error inconclusive unsupported one-time flat application driver status
    elif [[ $current == -* ]]; then
        "$clleak" "$command" --help 2>/dev/null | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p'
    elif [[ $previous =~ ^(--driver|--mine|--output|-o|--baseline|--junit|--markdown)$ ]]; then
        return
    elif [ "$command" = list ]; then
        echo scenarios drivers
    elif [[ $command == run || ($command =~ ^(nightly|accept|ticket)$ && $COMP_CWORD -gt 2) ]]; then
        echo all
        "$clleak" list scenarios | awk '{ print $1 }'
    fi
}

_clleak() {
    mapfile -t COMPREPLY < <(compgen -W "$(_clleak_words "$@")" -- "$2")
}

# Where nothing matches, file names are offered.
complete -o default -F _clleak clleak
