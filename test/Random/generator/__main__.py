"""Runs generated programs as SPIR-V and as host code, and compares. See docs/testing.md."""

import argparse
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace

from generator import FEATURES, NOT_IN_VULKAN, NOT_ON_INTEL, ONLY_ON_REQUEST, generate, module_text
from generator.builder import Program
from support import differential
from support.tools import Failure, compile_module, run


@dataclass
class Experiment:
    features: frozenset[str]
    pointer_bits: int
    devices: list[str]
    options: list[str]
    passes: str | None

    def program(self, seed: int, omitted: Iterable[str] = ()) -> Program:
        return generate(seed, self.features, self.pointer_bits, omitted)

    def faults(self, programs: list[Program]) -> dict[int, str]:
        """Runs the programs as one module, and halves it if that fails as a whole."""
        try:
            return self.wrong_results(programs)
        except Failure as failure:
            if len(programs) == 1:
                return {programs[0].seed: str(failure).partition("\n")[0][:300]}
            middle = len(programs) // 2
            found = self.faults(programs[:middle]) | self.faults(programs[middle:])
            return found or {
                programs[0].seed: f"only with the {len(programs) - 1} after it: {failure}"
            }

    def wrong_results(self, programs: list[Program]) -> dict[int, str]:
        text, kernels = module_text(programs), [f"test{program.seed}" for program in programs]
        ir = text.encode()
        if self.passes:
            ir = run("opt-22", "-S", f"-passes={self.passes}", stdin=ir)
        if not self.devices:
            compile_module("-", *self.options, stdin=ir)
            return {}
        faults, expected = {}, list[bytes]()
        for device in self.devices:
            binary = compile_module("-", *differential.options_for(device, self.options), stdin=ir)
            expected = expected or differential.on_host(text, kernels)
            actual = differential.on_device(device, binary, kernels)
            for program, want, got in zip(programs, expected, actual, strict=True):
                if (at := differential.first_difference(want, got)) is not None:
                    faults[program.seed] = (
                        f"wrong on {device}: byte {at} is {got[at]:#x}, not {want[at]:#x}"
                    )
        return faults

    def shrink(self, seed: int) -> tuple[Program, str]:
        """Leaves out ever smaller runs of statements, while the same kind of fault remains."""
        best = self.program(seed)
        fault = self.faults([best]).get(seed) or sys.exit(f"program {seed} does not fail")
        span = len(best.statements)
        while span > 1:
            span, start = (span + 1) // 2, 0
            while start < len(best.statements):
                smaller = self.program(
                    seed, [*best.omitted, *best.statements[start : start + span]]
                )
                found = self.faults([smaller]).get(seed, "")
                if found.split()[:2] == fault.split()[:2]:
                    best, fault = smaller, found
                else:
                    start += span
        return best, fault


def parse_arguments() -> tuple[argparse.Namespace, Experiment]:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other options go to spvllc.", allow_abbrev=False
    )
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="how many programs")
    parser.add_argument("--batch", type=int, default=25, help="programs in a module")
    parser.add_argument(
        "--on",
        default="intel",
        help=f"any of {','.join(differential.DEVICES)}; none only validates",
    )
    parser.add_argument(
        "--vulkan", action="store_true", help="keep to what Vulkan can do; --on=lavapipe implies it"
    )
    parser.add_argument(
        "--retry-on", metavar="DEVICE", help="a second opinion: runtimes have faults"
    )
    parser.add_argument("--pointer-bits", type=int, choices=[32, 64], default=64)
    parser.add_argument(
        "--only",
        default=",".join(FEATURES - ONLY_ON_REQUEST),
        help="any of " + ", ".join(sorted(FEATURES)),
    )
    parser.add_argument("--also", default="", help="features to add, such as freeze")
    parser.add_argument("--skip", default="", help="features to leave out")
    parser.add_argument("--passes", help="what opt runs before spvllc, such as default<O2>")
    parser.add_argument("--show", action="store_true", help="only print the programs")
    parser.add_argument(
        "--shrink", type=int, metavar="SEED", help="print a small part that still fails"
    )
    arguments, options = parser.parse_known_args()

    lists = f"{arguments.only},{arguments.also}", arguments.skip
    only, skip = (set(names.split(",")) - {""} for names in lists)
    if unknown := (only | skip) - FEATURES:
        parser.error(f"no such feature: {', '.join(unknown)}")
    devices = [device for device in arguments.on.split(",") if device != "none"]
    if arguments.vulkan or "lavapipe" in devices:
        skip |= NOT_IN_VULKAN
    if any(device.startswith("intel") for device in devices):
        skip |= NOT_ON_INTEL
    return arguments, Experiment(
        frozenset(only - skip), arguments.pointer_bits, devices, options, arguments.passes
    )


def main() -> None:
    arguments, experiment = parse_arguments()
    seeds = range(arguments.first, arguments.first + arguments.count)
    if arguments.show:
        print(module_text([experiment.program(seed) for seed in seeds]))
        return
    if arguments.shrink is not None:
        program, fault = experiment.shrink(arguments.shrink)
        print(f"; {fault}\n{module_text([program])}")
        return
    second = replace(experiment, devices=[arguments.retry_on] if arguments.retry_on else [])
    failed = retried = 0
    for start in range(0, len(seeds), arguments.batch):
        batch = [experiment.program(seed) for seed in seeds[start : start + arguments.batch]]
        for seed, fault in sorted(experiment.faults(batch).items()):
            if second.devices and not second.faults([experiment.program(seed)]):
                fault += f"; but it is right on {arguments.retry_on}"
                retried += 1
            else:
                failed += 1
            print(f"program {seed}: {fault}", flush=True)
    print(f"{len(seeds) - retried - failed} passed, {retried} passed on a retry, {failed} failed")
    sys.exit(1 if failed else 0)


main()
