# Completes PROGRAM in fish. A row is: the command so far or "-", a word that may follow, its kind, and its help.
set -g __PROGRAM_rows TABLE

function __PROGRAM_offers
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l command -
    for word in $words[2..]
        if string match -qr -- '^'(string escape --style=regex -- "$command"\t"$word"\t)command $__PROGRAM_rows
            set command (string replace -r -- '^- ' '' "$command $word")
        end
    end

    set -l offers
    set -l takes_paths true
    for row in (string match -- "$command"\t'*' $__PROGRAM_rows)
        set -l fields (string split -- \t $row)
        if string match -q -- '-*' $words[-1]; and test "$fields[2]" = "$words[-1]" -a $fields[3] != switch
            test $fields[3] = path; and __fish_complete_path "$typed"
            string match -q -- '*|*' $fields[3]; and string split -- '|' $fields[3]
            return
        end
        test $fields[3] = command; and set takes_paths false
        if string match -q -- '-*' "$typed"; or not string match -q -- '-*' $fields[2]
            set -a offers $fields[2]\t$fields[4]
        end
    end
    string join -- \n $offers
    $takes_paths; and __fish_complete_path "$typed"
end

complete -c PROGRAM -f -a '(__PROGRAM_offers)'
