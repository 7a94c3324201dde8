# RUN: %python %s
"""Random control-flow graphs, through which work-items take different ways. Each must visit the
right blocks with the right values, and be in each block together with exactly the work-items that
are there in the same iteration of every loop. `control-flow.py FIRST COUNT` takes other seeds."""

import random
import sys
from array import array

from support.tools import compile_module, run
from support.vulkan import TRIPLE, run_kernel

LANES, GROUPS = 4, 8  # few enough lanes for one sub-group on any device
GRAPHS_PER_KERNEL = 8
FREE_STEPS = 40  # after these, a work-item takes only edges that lead onward
ROOM = 200
VARIABLES = 3
MASK = 2**32 - 1


def random_graph(rng):
    """Each block's successors, of which the first has a higher number."""
    size = rng.choice([rng.randint(3, 10), rng.randint(10, 30), rng.randint(10, 30), 90])
    back = rng.choice([0, 0.1, 0.3]) * 10 / max(size, 10)
    reach = rng.choice([3, size])
    # Early exits in a row nest deeper than the structuriser lets them.
    is_chain = size == 90 or rng.random() < 0.3

    def onward(block):
        return min(block + rng.randint(1, reach), size - 1)

    def any_block(block):
        return rng.randint(1, max(block, 1)) if rng.random() < back else onward(block)

    graph = []
    for block in range(size - 1):
        first = block + 1 if is_chain else onward(block)
        others = [any_block(block) for _ in range(rng.choice([0, 1, 1, 1, 1, 3]))]
        returns = block and not is_chain and rng.random() < 0.05
        graph.append([] if returns else [first, *others])
    return [*graph, []]


def reachable(graph, starts, allowed):
    seen, stack = set(), [start for start in starts if start in allowed]
    while stack:
        if (block := stack.pop()) not in seen:
            seen.add(block)
            stack += [after for after in graph[block] if after in allowed]
    return seen


def find_loops(graph):
    """Each loop's blocks and the blocks by which it is entered, outer loops first."""
    live = reachable(graph, [0], range(len(graph)))
    regions, loops = [set(live)], []
    for region in regions:
        ahead = {block: reachable(graph, graph[block], region) for block in region}
        cycles = {frozenset(b for b in ahead[a] if a in ahead[b]) for a in region}
        for cycle in cycles - {frozenset()}:
            doors = {after for block in live - cycle for after in graph[block]} & cycle
            loops.append((cycle, doors))
            regions.append(set(cycle - doors))
    return loops


def choice_range(graph):
    """Makes the way onward likelier in a large graph, so that its end is reached too."""
    return 4 if len(graph) < 90 else 32


def function_for(name, graph):
    lines = [f"define internal void @{name}(i32 %item, ptr addrspace(1) %out) convergent {{"]
    lines += ["%steps = alloca i32", "store i32 0, ptr %steps"]
    for v in range(VARIABLES):
        lines += [f"%v{v} = alloca i32", f"store i32 %item, ptr %v{v}"]
    lines.append("br label %b0")
    for b, successors in enumerate(graph):
        labels = [f"label %b{after}" for after in successors]
        cases = " ".join(f"i32 {i}, {label}" for i, label in enumerate(labels) if i)
        terminator = {
            0: "ret void",
            1: f"br {''.join(labels)}",
            2: f"br i1 %one{b}, {', '.join(labels[::-1])}",
        }.get(len(labels)) or f"switch i32 %way{b}, {labels[0]} [{cases}]"
        lines.append(f"""b{b}:
            %n{b} = load i32, ptr %steps
            %x{b} = load i32, ptr %v{b % VARIABLES}
            %y{b} = load i32, ptr %v{b // 2 % VARIABLES}
            %product{b} = mul i32 %x{b}, -1640531535
            %sum{b} = add i32 %product{b}, %y{b}
            %hash{b} = add i32 %sum{b}, {b * 123456789 % 2**31}
            store i32 %hash{b}, ptr %v{b % VARIABLES}
            %ballot{b} = call <4 x i32> @_Z16sub_group_balloti(i32 1)
            %record{b} = insertelement <4 x i32> %ballot{b}, i32 %hash{b}, i32 1
            %at{b} = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %n{b}
            store <4 x i32> %record{b}, ptr addrspace(1) %at{b}
            %next{b} = add i32 %n{b}, 1
            store i32 %next{b}, ptr %steps
            %top{b} = lshr i32 %hash{b}, 27
            %dice{b} = urem i32 %top{b}, {choice_range(graph)}
            %free{b} = icmp ult i32 %n{b}, {FREE_STEPS}
            %way{b} = select i1 %free{b}, i32 %dice{b}, i32 0
            %one{b} = icmp eq i32 %way{b}, 1
            {terminator}""")
    return "\n".join([*lines, "}"])


def module_for(graphs):
    room = f"[{ROOM * len(graphs)} x <4 x i32>]"
    calls = "".join(
        f"""%out{i} = getelementptr [{ROOM} x <4 x i32>], ptr addrspace(1) %mine, i32 {i}
            call void @f{i}(i32 %item, ptr addrspace(1) %out{i})\n"""
        for i in range(len(graphs))
    )
    return (
        "\n".join(function_for(f"f{i}", graph) for i, graph in enumerate(graphs))
        + f"""
        declare <4 x i32> @_Z16sub_group_balloti(i32) convergent
        declare i32 @_Z13get_global_idj(i32)
        define spir_kernel void @test(ptr addrspace(1) %out) convergent {{
            %item = call i32 @_Z13get_global_idj(i32 0)
            %mine = getelementptr {room}, ptr addrspace(1) %out, i32 %item
            {calls} ret void
        }}"""
    )


def walk(graph, loops, item):
    """For each step, its block with the iterations of the loops around it, and its hash."""
    values, iterations, block, steps = [item] * VARIABLES, {}, 0, []
    while True:
        iterations = {
            cycle: iterations.get(cycle, 0) + (block in doors)
            for cycle, doors in loops
            if block in cycle
        }
        mixed = values[block % VARIABLES] * 2654435761 + values[block // 2 % VARIABLES]
        hashed = values[block % VARIABLES] = (mixed + block * 123456789 % 2**31) & MASK
        way = (hashed >> 27) % choice_range(graph) if len(steps) < FREE_STEPS else 0
        steps.append(((block, *iterations.values()), hashed))
        if not graph[block]:
            return steps
        block = graph[block][way if way < len(graph[block]) else 0]


def check(seeds):
    graphs = [random_graph(random.Random(seed)) for seed in seeds]
    ssa = run("opt-22", "-passes=mem2reg", "-mtriple=spir", stdin=module_for(graphs).encode())
    out = array("I", [0] * (LANES * GROUPS * len(graphs) * ROOM * 4))
    run_kernel(compile_module("-", TRIPLE, stdin=ssa), "test", out, groups=GROUPS, items=LANES)
    for i, graph in enumerate(graphs):
        loops = find_loops(graph)
        walks = [walk(graph, loops, item) for item in range(LANES * GROUPS)]
        for item, steps in enumerate(walks):
            peers = [dict(other) for other in walks[item - item % LANES :][:LANES]]
            expected = [
                (sum((place in peer) << lane for lane, peer in enumerate(peers)), hashed)
                for place, hashed in steps
            ]
            start = (item * len(graphs) + i) * ROOM * 4
            found = [tuple(out[start + 4 * n : start + 4 * n + 2]) for n in range(len(steps) + 1)]
            assert found == [*expected, (0, 0)], f"seed {seeds[i]}, work-item {item}: {graph}"


first, count = map(int, sys.argv[1:] or (0, 64))
for seed in range(first, first + count, GRAPHS_PER_KERNEL):
    check(range(seed, seed + GRAPHS_PER_KERNEL))
