"""Modules that grow in one direction each. A shape takes a size and yields lines of IR."""

from collections.abc import Callable, Iterator

Shape = Callable[[int], Iterator[str]]
SHAPES: dict[str, tuple[Shape, int]] = {}

G = "ptr addrspace(1)"
KERNEL = f"define spir_kernel void @run({G} %p) {{\nentry:\n  %v0 = load i32, {G} %p"


def shape(size: int) -> Callable[[Shape], Shape]:
    """Registers a shape with the smaller of the two sizes that are compared."""

    def register(function: Shape) -> Shape:
        SHAPES[function.__name__.replace("_", " ")] = function, size
        return function

    return register


def finish(value: str) -> str:
    return f"  store i32 {value}, {G} %p\n  ret void\n}}"


def call_each(count: int) -> Iterator[str]:
    yield KERNEL
    for i in range(count):
        yield f"  %v{i + 1} = call spir_func i32 @f{i}(i32 %v{i})"
    yield finish(f"%v{count}")


@shape(5000)
def functions_with_a_global_each(n: int) -> Iterator[str]:
    for i in range(n):
        yield f"@g{i} = addrspace(2) constant i32 {i}"
        yield f"define spir_func i32 @f{i}(i32 %x) {{\n  %g = load i32, ptr addrspace(2) @g{i}"
        yield "  %r = add i32 %x, %g\n  ret i32 %r\n}"
    yield from call_each(n)


@shape(2000)
def kernels(n: int) -> Iterator[str]:
    for i in range(n):
        yield KERNEL.replace("@run", f"@run{i}")
        yield f"  %r = xor i32 %v0, {i}\n" + finish("%r")


@shape(5000)
def chain_of_globals(n: int) -> Iterator[str]:
    for i in range(n):
        target = f"@g{i + 1}" if i + 1 < n else "null"
        yield f"@g{i} = internal addrspace(1) constant {{ {G}, i32 }} {{ {G} {target}, i32 {i} }}"
    yield KERNEL + f"\n  %q = load {G}, {G} @g0\n  %r = load i32, {G} %q\n" + finish("%r")


@shape(5000)
def types(n: int) -> Iterator[str]:
    yield KERNEL
    for i in range(n):
        yield f"  %q{i} = getelementptr {{ [{i + 1} x i32], i32 }}, {G} %p, i32 %v{i}, i32 1"
        yield f"  %v{i + 1} = load i32, {G} %q{i}"
    yield finish(f"%v{n}")


@shape(50000)
def one_block(n: int) -> Iterator[str]:
    yield KERNEL
    for i in range(n):
        yield f"  %v{i + 1} = {('add', 'xor', 'mul')[i % 3]} i32 %v{i}, %v{i // 2}"
    yield finish(f"%v{n}")


@shape(5000)
def sequence_of_ifs(n: int) -> Iterator[str]:
    yield KERNEL + "\n  br label %j0\nj0:"
    for i in range(n):
        yield f"  %c{i} = icmp ult i32 %v{i}, {i}\n  br i1 %c{i}, label %t{i}, label %j{i + 1}"
        yield f"t{i}:\n  %w{i} = load volatile i32, {G} %p\n  br label %j{i + 1}"
        yield f"j{i + 1}:\n  %v{i + 1} = phi i32 [ %v{i}, %j{i} ], [ %w{i}, %t{i} ]"
    yield finish(f"%v{n}")


@shape(100000)
def one_constant(n: int) -> Iterator[str]:
    values = ", ".join(f"i32 {i * 2654435761 % 2**31}" for i in range(n))
    yield f"@table = internal addrspace(2) constant [{n} x i32] [{values}]"
    yield KERNEL + "\n  %q = getelementptr i32, ptr addrspace(2) @table, i32 %v0"
    yield "  %r = load i32, ptr addrspace(2) %q\n" + finish("%r")


@shape(40000)
def switch_and_phi(n: int) -> Iterator[str]:
    """Both sizes are past what one instruction holds, so both are split alike."""
    yield KERNEL + "\n  switch i32 %v0, label %join ["
    yield from (f"    i32 {3 * i}, label %c{i}" for i in range(n))
    yield "  ]"
    yield from (f"c{i}:\n  br label %join" for i in range(n))
    yield "join:\n  %r = phi i32 [ 0, %entry ]" + "".join(f", [ {i}, %c{i} ]" for i in range(n))
    yield finish("%r")


@shape(10000)
def chain_of_pointers(n: int) -> Iterator[str]:
    yield KERNEL + f"\n  %q0 = getelementptr i32, {G} %p, i32 %v0\n  %c = icmp eq i32 %v0, 1"
    for i in range(n):
        yield f"  %s{i} = getelementptr i32, {G} %q{i}, i32 %v0"
        yield f"  %q{i + 1} = select i1 %c, {G} %s{i}, {G} %q{i // 2}"
    yield f"  %r = load i32, {G} %q{n}\n" + finish("%r")


@shape(5000)
def chain_of_calls(n: int) -> Iterator[str]:
    for i in range(n):
        yield f"define internal spir_func i32 @f{i}({G} %p) {{"
        yield f"  %q = getelementptr i32, {G} %p, i32 1"
        yield f"  %r = call spir_func i32 @f{i + 1}({G} %q)\n  ret i32 %r\n}}"
    yield f"define internal spir_func i32 @f{n}({G} %p) {{"
    yield f"  %r = load i32, {G} %p\n  ret i32 %r\n}}"
    yield KERNEL + f"\n  %r = call spir_func i32 @f0({G} %p)\n" + finish("%r")


def loop_nests(depth: int, second_entries: bool) -> Iterator[str]:
    """The same number of nests at any depth, so that the work is measurable."""
    for k in range(40):
        yield KERNEL.replace("@run", f"@run{k}") + "\n  br label %h0"
        for i in range(depth):
            yield f"h{i}:\n  %a{i} = load volatile i1, {G} %p"
            other = f"l{i + 1}" if second_entries and i + 1 < depth else f"l{i}"
            yield f"  br i1 %a{i}, label %h{i + 1}, label %{other}"
            yield f"l{i}:\n  %b{i} = load volatile i1, {G} %p"
            yield f"  br i1 %b{i}, label %h{i}, label %{f'l{i - 1}' if i else 'done'}"
        yield f"h{depth}:\n  br label %l{depth - 1}\ndone:\n" + finish("0")


@shape(24)
def nested_loops(n: int) -> Iterator[str]:
    return loop_nests(n, second_entries=False)


@shape(24)
def nested_irreducible_loops(n: int) -> Iterator[str]:
    return loop_nests(n, second_entries=True)
