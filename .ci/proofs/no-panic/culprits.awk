# Reads LLVM IR, and prints each function that calls one which never returns: a panic, mostly.
# Rust puts the readable name of each function, and of each call, in a comment above it.

/^; [^ ]/ && !/^; Function Attrs/ { comment = substr($0, 3) }
/^; Function Attrs/ { diverges = /noreturn/ }
/^define/ { function_name = comment; quiet = diverges; diverges = 0 }
/^; call / { callee = substr($0, 8) }
/^  unreachable/ && previous ~ /call / && callee ~ /^(core|<core|<?heapless)/ && !quiet {
    print function_name " calls " callee
}
{ previous = $0 }
/^[^; ]/ { callee = "" }
