"""Real OpenCL programs from Debian's packages, as bitcode at -O0 and -O2.

clang 19 compiles them: conda-forge's newest llvm-spirv program cannot read later bitcode."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from os import cpu_count
from pathlib import Path

from measure import ROOT

FOLDER = ROOT / "build/bench"

# What hashcat itself defines for a mask attack on a GPU.
HASHCAT_MACROS = """KERNEL_STATIC INCLUDE_PATH=. XM2S(x)=#x M2S(x)=XM2S(x) __OPENCL_VERSION__=120
    VENDOR_ID=8 DEVICE_TYPE=4 CUDA_ARCH=0 LOCAL_MEM_TYPE=1 VECT_SIZE=1 KERN_TYPE=0 ATTACK_EXEC=11
    ATTACK_KERN=3 ATTACK_MODE=3 DGST_ELEM=4 DGST_R0=0 DGST_R1=1 DGST_R2=2 DGST_R3=3"""


@dataclass(frozen=True)
class Corpus:
    package: str
    pattern: str
    programs: int
    macros: str = ""

    def sources(self) -> list[Path]:
        """An even sample. The package is only unpacked: none of its programs is needed."""
        home = FOLDER / self.package
        if not (home / "usr").exists():
            home.mkdir(parents=True, exist_ok=True)
            subprocess.run(["apt-get", "download", "-qq", self.package], cwd=home, check=True)
            subprocess.run(["dpkg", "-x", *home.glob("*.deb"), home], check=True)
        found = sorted(home.glob(self.pattern))
        return found[:: max(1, len(found) // self.programs)][: self.programs]

    def compile(self, source: Path, *options: str) -> Path:
        """The file is missing if clang refuses the source, as when it needs macros."""
        output = FOLDER / self.package / f"{source.stem}{''.join(options)}.bc"
        clang = ["clang-19", "--target=spirv64", "-cl-std=CL1.2", "-emit-llvm", "-c", "-I."]
        macros = [f"-D{macro}" for macro in self.macros.split()]
        if not output.exists():
            command = [*clang, *options, *macros, source.name, "-o", str(output)]
            subprocess.run(command, cwd=source.parent, capture_output=True, check=False)
        return output

    def bitcode(self, *options: str) -> list[Path]:
        jobs = [(source, level) for source in self.sources() for level in ("-O0", "-O2")]
        with ThreadPoolExecutor(cpu_count()) as pool:
            return [
                file
                for file in pool.map(lambda job: self.compile(*job, *options), jobs)
                if file.exists()
            ]


CORPORA = {
    "small": Corpus("piglit", "usr/lib/*/piglit/*tests/cl/**/*.cl", 60),
    "medium": Corpus("darktable", "usr/share/darktable/kernels/*.cl", 40),
    "large": Corpus(
        "hashcat-data", "usr/share/hashcat/OpenCL/m?????_a3-pure.cl", 4, HASHCAT_MACROS
    ),
}
