# Prints each public function of some Rust files, as `Type::name(` or `name(`.
# It relies on rustfmt's layout, and on the `unreachable_pub` lint.

/^impl/ {
    owner = $0
    while (gsub(/<[^<>]*>/, "", owner)) {}
    sub(/^impl /, "", owner)
    match(owner, /^[A-Za-z0-9_]+/)
    owner = substr(owner, 1, RLENGTH) "::"
}

/^ *pub (const |unsafe |extern "C" )*fn / {
    match($0, /fn [a-z0-9_]+/)
    print (/^ / ? owner : "") substr($0, RSTART + 3, RLENGTH - 3) "("
}
