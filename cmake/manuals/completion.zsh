#compdef PROGRAM
# A row is: the command so far or "-", a word that may follow, its kind, and its help.
local -a rows fields verbs flags settings
rows=(
TABLE
)

local command=- word row
for word in ${words[2,CURRENT-1]}; do
    row=$command$'\t'$word$'\tcommand'
    [[ -z ${(M)rows:#$row*} ]] || command=${${:-$command $word}#- }
done

for row in ${(M)rows:#$command$'\t'*}; do
    fields=("${(@ps:\t:)row}")
    if [[ $fields[2] == -* && $fields[2] == $words[CURRENT-1] ]]; then
        case $fields[3] in
        path) _files; return ;;
        text) _message -r "$fields[4]"; return ;;
        *'|'*) compadd -- ${(s:|:)fields[3]}; return ;;
        esac
    fi
    case $fields[3] in
    command) verbs+=("$fields[2]:$fields[4]") ;;
    setting) settings+=("$fields[2]:$fields[4]") ;;
    *) flags+=("$fields[2]:$fields[4]") ;;
    esac
done

if [[ $PREFIX == -* ]]; then
    _describe flag flags
elif (( $#verbs )); then
    _describe command verbs
else
    _describe setting settings -S ''
    _files
fi
