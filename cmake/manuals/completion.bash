# shellcheck shell=bash
# Completes PROGRAM in bash. A row is: the command so far or "-", a word that may follow, its kind, and its help.
_PROGRAM_rows=(
TABLE
)

_PROGRAM() {
    local typed=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} command=- word row fields offers=()
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if [[ " ${_PROGRAM_rows[*]}" == *" $command"$'\t'"$word"$'\tcommand'* ]]; then
            command=$command\ $word
            command=${command#- }
        fi
    done

    for row in "${_PROGRAM_rows[@]}"; do
        [[ $row == "$command"$'\t'* ]] || continue
        IFS=$'\t' read -ra fields <<<"$row"
        if [[ $before == -* && ${fields[1]} == "$before" && ${fields[2]} != switch ]]; then
            offers=()
            [[ ${fields[2]} != *"|"* ]] || IFS="|" read -ra offers <<<"${fields[2]}"
            [[ ${fields[2]} == path ]] || compopt +o default 2>/dev/null
            break
        fi
        case ${fields[2]}:$typed in
        command:* | setting:[a-z]* | *:-*) offers+=("${fields[1]}") ;;
        esac
    done

    mapfile -t COMPREPLY < <(compgen -W "${offers[*]}" -- "$typed")
    [[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace 2>/dev/null
}

complete -o default -F _PROGRAM PROGRAM
