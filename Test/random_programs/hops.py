"""The steps of a journey. Each copies the cargo, of type T, out of the place FROM.

A row is a global declaration, the statements, and the new place. `@` is a name of the hop's own,
and `Journey.hop` fills in the other capitals. Memory is written at ZERO and read at NOUGHT, so that
the value really goes through it."""

PRIVATE_HOPS = [
    ("", "T @ = FROM;", "@"),
    ("", "T @ = { FROM };", "@"),
    ("", "T @[2] = { (T)0, FROM };", "@[1 + ZERO]"),
    ("", "T @[2]; @[ZERO] = FROM; @[1] = (T)0;", "@[NOUGHT]"),
    ("", "T @ = (T)0; if (ZERO == 0) @ = FROM;", "@"),
    (
        "",
        "T @ = (T)0, @b = FROM; for (int @i = ZERO; @i < 3; @i++) { T t = @; @ = @b; @b = t; }",
        "@",
    ),
    ("", "Box<T> @; @.set(FROM);", "@.x"),
    ("", "Box<T> @b = { true, FROM }; T @ = @b.get();", "@"),
    ("", "T @z = (T)0; T @ = ZERO ? @z : FROM;", "@"),
    ("", "T @ = (T)0, @b; @ = @b = FROM; @b = (T)1;", "@"),
    ("", "T @ = (T)0; switch (ZERO) { case 0: @ = FROM; case 1: break; default: @ = (T)1; }", "@"),
    ("static T @;", "@ = FROM;", "@"),
    ("static T @[2];", "@[ZERO] = FROM;", "@[NOUGHT]"),
    ("struct @S { T x; };", "@S @ = (@S)FROM;", "@.x"),
    ("struct @S { T x; }; struct @D : @S { int y; };", "@D @d; @d.x = FROM; @S @ = (@S)@d;", "@.x"),
    ("INLINING T @f(T a) { return a; }", "T @ = @f(FROM);", "@"),
    ("INLINING T @f(T a, T b) { if (ZERO) return a; return b; }", "T @ = @f((T)0, FROM);", "@"),
    ("INLINING void @f(out T a, T b) { a = b; }", "T @; @f(@, FROM);", "@"),
    (
        "INLINING void @f(inout T a, inout T b) { T t = a; a = b; b = t; }",
        "T @ = (T)0; @f(@, FROM);",
        "@",
    ),
]
BUFFER_HOPS = [
    ("BOUND RWStructuredBuffer<T> @;", "@[1 + ZERO] = FROM; @[0] = @[2] = (T)1;", "@[1 + NOUGHT]"),
    (
        "BOUND RWStructuredBuffer<Box<T> > @;",
        "@[ZERO].set(FROM); @[0].before = true;",
        "@[NOUGHT].x",
    ),
    (
        "BOUND RWStructuredBuffer<T> @; INLINING void @f(out T a, T b) { a = b; }",
        "@f(@[ZERO], FROM);",
        "@[NOUGHT]",
    ),
    (
        "BOUND RWByteAddressBuffer @b;",
        "@b.Store<T>(ZERO, FROM); @b.Store<T>(BYTES, (T)1); T @ = @b.Load<T>(NOUGHT);",
        "@",
    ),
    (
        "",
        "vk::RawBufferStore<T>(ADDRESS + ZERO, FROM, 16); "
        "T @ = vk::RawBufferLoad<T>(ADDRESS + NOUGHT, 16);",
        "@",
    ),
    (
        "typedef vk::BufferPointer<Box<T>, 16> @P;",
        "@P(ADDRESS + ZERO).Get().x = FROM;",
        "@P(ADDRESS + NOUGHT).Get().x",
    ),
]
GROUP_HOPS = [
    ("groupshared T @;", "@ = FROM; GroupMemoryBarrier();", "@"),
    ("groupshared T @[2];", "@[ZERO] = FROM; @[1] = (T)1;", "@[NOUGHT]"),
]
