# Judges the layouts of the second file by those of the first; docs/compatibility.md has the rules.
function refuse(line, why) {
    print line ": " why
    status = 1
}

{ side = FILENAME == ARGV[1] ? "old" : "new"; has[side, $0] = 1 }
$1 == "struct" { size[side, $2] = $3; next }
$1 == "field" && $NF == "struct_size" { grows[$2] = 1 }
$1 == "field" && $NF == "items" { item = $5; sub(/\*$/, "", item); grows[item] = 1 }
$1 == "field" && $NF ~ /^reserved\[/ { if (side == "old") spare[$2] = $3; next }
{ lines[++count] = $0 }

END {
    for (i = 1; i <= count; i++) {
        line = lines[i]
        split(line, word, " ")
        name = word[2]
        added_to_old = !(("old", line) in has) && ("old", name) in size
        if (!(("new", line) in has))
            refuse(line, "moved, changed or gone")
        else if (word[1] == "padding" && word[3] == "at" && name in grows)
            refuse(line, "a later field there would not change the size")
        else if (word[1] == "padding" && added_to_old)
            refuse(line, "an older library needs the bytes that it does not know to be zero")
        else if (word[1] == "field" && added_to_old &&
                 word[3] + 0 < (name in spare ? spare[name] : size["old", name]) + 0)
            refuse(line, "inserted, not appended")
    }
    for (key in size) {
        split(key, word, SUBSEP)
        name = word[2]
        if (word[1] == "old" && !(name in grows) && ("new", name) in size && size["new", name] != size[key])
            refuse("struct " name, "it carries no size, so it cannot grow")
    }
    exit status
}
