"""Control flow: any graph of blocks, with values of any type carried round it."""

from generator import choose
from generator.builder import OUT, Block, Builder, Value, integer, listed, statement
from generator.types import I32, Int, Type
from generator.values import (
    add_statements,
    below,
    condition,
    load_input,
    never,
    observe,
    operand,
    resize,
)

Graph = list[list[int]]


def dominators(graph: Graph) -> list[set[int]]:
    def reached_without(removed: int) -> set[int]:
        seen, stack = {removed}, [0]
        while stack:
            if (node := stack.pop()) not in seen:
                seen.add(node)
                stack += graph[node]
        return seen - {removed}

    nodes = range(len(graph))
    reached = [reached_without(node) for node in nodes]
    return [{other for other in nodes if node not in reached[other]} for node in nodes]


def plan(b: Builder, size: int) -> Graph:
    """Each node can be reached by forward edges, and its first edge leads on towards the last."""
    graph = [[min(node + b.random.choice([1, 1, 2, size]), size - 1)] for node in range(size - 1)]
    graph.append([])
    for node in range(1, size):
        if not any(node in edges for edges in graph) or b.chance(0.3):
            graph[b.random.randrange(max(node - 3, 0), node)].append(node)
    above = dominators(graph)
    for node in range(size - 1):
        for _ in range(b.random.choice([0, 0, 1, 1, 2])):
            anywhere = b.has("irreducible") and b.chance(0.6)
            graph[node].append(b.random.choice(range(size) if anywhere else sorted(above[node])))
    return graph


def leave_by_switch(b: Builder, targets: list[Block], may_loop: Value) -> list[Block]:
    """Takes the first target unless it may loop. Returns the target of each edge."""
    of = Int(max(choose.int_scalar(b).bits, 5))
    cases = targets[1:] + b.random.choices(targets, k=b.random.randrange(3))
    first, step = (
        choose.interesting_number(b, of.bits),
        1 << b.random.choice([0, b.random.randrange(of.bits - 4)]),
    )
    index = b.select(may_loop, below(b, len(cases) + 1), integer(I32, len(cases)))
    selector = b.binary("add", b.binary("mul", resize(b, index, of), step), first)
    table = " ".join(
        f"{integer(of, first + i * step)}, label %{to.label}" for i, to in enumerate(cases)
    )
    b.emit(f"switch {selector}, label %{targets[0].label} [{table}]")
    return [targets[0], *cases]


def leave(b: Builder, targets: list[Block], may_loop: Value, trace: Value) -> list[Block]:
    if len(targets) > 2 or b.chance(0.1):
        return leave_by_switch(b, targets, may_loop)
    if len(targets) == 1:
        b.jump(targets[0])
        return targets
    often = b.compare("icmp ugt", b.binary("mul", trace, 0x9E3779B1), 1 << 30)
    taken = b.binary("and", may_loop, often if b.chance(0.7) else condition(b))
    if b.chance(0.5):
        b.branch(taken, targets[1], targets[0])
    else:
        b.branch(b.binary("xor", taken, 1), targets[0], targets[1])
    return targets


@statement(12, "control-flow", nests=True)
def graph_of_blocks(b: Builder) -> None:
    """Every block burns fuel, and with none left only forward edges are taken."""
    graph = plan(b, b.random.randint(2, 9))
    above = dominators(graph)
    types: list[Type] = [choose.any_type(b) for _ in range(b.random.randrange(3))]
    types += types[: b.random.randrange(2)]  # two of a type may swap places
    blocks = [b.new_block() for _ in graph]
    edges: dict[str, list[tuple[Block, list[Value]]]] = {block.label: [] for block in blocks}
    initial = [
        integer(I32, b.random.randint(4, 24)),
        load_input(b, I32),
        *(operand(b, t) for t in types),
    ]
    edges[blocks[0].label].append((b.block, initial))
    b.jump(blocks[0])

    phis = [[b.new_value(value.type) for value in initial] for _ in graph]
    pools, outer = list[list[Value]](), b.pool
    for node, block in enumerate(blocks):
        fuel, trace, *carried = phis[node]
        b.block, b.pool = block, (pools[max(above[node] - {node})] if node else outer) + carried
        trace = b.binary("add", b.binary("mul", trace, 31), node + 1)
        b.pool.append(trace)
        add_statements(b, b.random.choice([0, 0, 0, 1, 1, 2]), f"{node}.")
        pools.append(b.pool)
        if graph[node]:
            passed = [b.binary("sub", fuel, 1), trace, *(same_type(b, value) for value in carried)]
            targets = [blocks[target] for target in graph[node]]
            for target in leave(b, targets, b.compare("icmp sgt", fuel, 0), trace):
                edges[target.label].append((b.block, passed))

    for block, results in zip(blocks, phis, strict=True):
        for index, phi in enumerate(results):
            incoming = (
                f"[{values[index].name}, %{source.label}]" for source, values in edges[block.label]
            )
            block.lines.insert(0, f"{phi.name} = phi {phi.type} {listed(incoming)}")
    for value in [trace, *carried]:
        observe(b, value)


def same_type(b: Builder, value: Value) -> Value:
    return value if b.chance(0.4) else operand(b, value.type)


@statement(2, "control-flow")
def leave_early(b: Builder) -> None:
    """A return that is sometimes taken, or a dead end that never is."""
    ending = b.pick("return unreachable trap spin")
    if ending == "return" and b.is_kernel:
        ending = "trap"
    taken = condition(b) if ending == "return" else never(b)
    side, after = b.new_block(), b.new_block()
    b.branch(taken, side, after)
    b.block = side
    if ending == "return":
        give_result(b)
    elif ending == "spin":
        b.store(integer(I32, 1), OUT, 4, "volatile ")
        b.jump(side)
    else:
        if ending == "trap":
            b.effect("trap")
        b.emit("unreachable")
    b.block = after


def give_result(b: Builder) -> None:
    b.emit(f"ret {operand(b, b.returns) if b.returns else 'void'}")
