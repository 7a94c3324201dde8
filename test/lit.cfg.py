"""The one lit suite. `lit test` tests build/; `lit -D build=DIR test` tests another build."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import lit.formats

tests = Path(__file__).resolve().parent
root = tests.parent
build = Path(lit_config.params.get("build", root / "build")).resolve()
llvm = subprocess.check_output(["llvm-config-22", "--bindir"], text=True).strip()

config.name = "spvllc"
config.test_format = lit.formats.ShTest()
config.suffixes = [".test", ".ll", ".cl", ".clcpp", ".c", ".hlsl", ".comp", ".spvasm", ".py"]
config.excludes = ["Inputs", "support", "generator", "lit.cfg.py"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "test")

path = [build / "bin", root / ".tools/validator/bin", root / ".tools/bin", llvm, os.environ["PATH"]]
config.environment["PATH"] = os.pathsep.join(map(str, path))
config.environment["PYTHONPATH"] = str(tests)
config.environment["SPVLLC"] = str(build / "bin/spvllc")
# A sanitizer's report must not pass for a diagnostic, which has status 1.
config.environment["ASAN_OPTIONS"] = config.environment["UBSAN_OPTIONS"] = "abort_on_error=1"

if "SPVLLC_SANITIZE:STRING=\n" not in (build / "CMakeCache.txt").read_text():
    config.available_features.add("sanitizer")
if (build / "bin/spvllc-fuzz").exists():
    config.available_features.add("fuzzer")

python = shlex.quote(sys.executable)
config.substitutions += [
    ("%checked", f"{python} -m support.checked"),
    ("%refused", f"{python} -m support.refused"),
    ("%golden", f"{python} -m support.golden"),
    ("%differential", f"{python} -m support.differential"),
    ("%opencl", "clang-22 --target=spirv64 -emit-llvm -c"),
    ("%vulkan", "-mtriple=spirv-unknown-vulkan1.3-compute"),
    ("%narrow", "Int8,Int16,Int64,Float16,StorageBuffer8BitAccess,StorageBuffer16BitAccess"),
    ("%python", python),
    ("%build", str(build)),
    ("%root", str(root)),
]
