# shellcheck shell=bash
# Sourced by the scripts here, which take: ICD DIR [EXPLAIN_OPTION...]
# Logs are kept in DIR, and one that is already there is not made again.
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
clleak=${CLLEAK:-$here/../../../build/bin/clleak}

if [ $# -lt 2 ]; then
    echo "usage: $0 ICD DIR [EXPLAIN_OPTION...]" >&2
    exit 2
fi
icd=$(realpath "$1")
mkdir -p "$2/vendors"
cd "$2" || exit
explain_options=("${@:3}")
cp "$icd" vendors/
"${CC:-cc}" -g -O0 -o example "$here/example.c" -lOpenCL
export OCL_ICD_VENDORS=$PWD/vendors/ XDG_CACHE_HOME=$PWD/cache
unset OCL_ICD_FILENAMES POCL_CACHE_DIR

# memcheck LOG cold|warm [VALGRIND_OPTION...] ./example [ARGUMENT...]
memcheck() {
    local log=$1 cache=$2
    shift 2
    [ ! -e "$log" ] || return 0
    rm -rf cache
    [ "$cache" = cold ] || ./example
    valgrind --leak-check=full --log-file=unfinished.log "$@"
    mv unfinished.log "$log"
}

explain() {
    "$clleak" explain --driver "$icd" "${explain_options[@]}" "$@"
}
