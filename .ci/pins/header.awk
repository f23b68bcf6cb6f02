# Writes C that compiles only if today's header keeps every declaration of a released one.
# A struct keeps its size and its fields, and new fields take the place of `reserved`.
#
#   awk -f header.awk TODAY.h RELEASED.h
#
# It relies on cbindgen's layout.

function require(condition, name) {
    printf "_Static_assert(%s, \"%s has changed\");\n", condition, name
}

/^ *(\/\/|\/\*|\*)/ { next }
/^typedef struct .* \{$/ { type = $3; old = "struct Released" type; fields = ""; count = 0; next }
type && !/^\}/ { fields = fields $0 "\n"; names[++count] = $NF; next }
NR == FNR { if (type) count_today[type] = count; type = ""; next }

type {
    print old " {\n" fields "};"
    require("sizeof(" type ") == sizeof(" old ") && _Alignof(" type ") == _Alignof(" old ")", type)
    if (fields !~ / reserved\[/) require(count == count_today[type], type)
    for (i = 1; i <= count; i++) {
        match(names[i], /[a-z][a-z0-9_]*/)
        field = substr(names[i], RSTART, RLENGTH)
        if (field == "reserved") continue
        require("offsetof(" type ", " field ") == offsetof(" old ", " field ")", type "." field)
        require("_Generic(&((" type " *)0)->" field ", __typeof__(&((" old " *)0)->" field "): 1, default: 0)", type "." field)
    }
    type = ""
    next
}

# Everything else is used, to show that it is there, and declared again, which C allows only if it is the same.
/^#define / { name = $2; sub(/\(.*/, "", name); print "#ifndef " name "\n#error " name " is gone\n#endif" }
/^typedef / { match($0, /Raypick[A-Za-z0-9]*[;)]/); name = substr($0, RSTART, RLENGTH - 1); require("sizeof(" name " *)", name) }
match($0, /raypick_[a-z0-9_]*\(/) { name = substr($0, RSTART, RLENGTH - 1); require("sizeof &" name, name) }
!/^#(if|endif)|^extern "C"|^\} *\/\// { print }
