# RUN: %python %s
"""Inputs as people save them, and outputs that go wrong."""

import os
import random
import resource
import signal
import string
import subprocess
import tempfile
import time
from pathlib import Path

from support.refused import diagnostic
from support.tools import ROOT, SPVLLC, compile_module, run

IR = b"""; A comment with ( and ".
target triple = "spirv64"
define spir_kernel void @NAME(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
"""
MODULE = compile_module("-", stdin=IR)


def saved(data, name="in.ll"):
    Path(name).write_bytes(data)
    return Path(name)


def attempt(*arguments, **how):
    how.setdefault("stdout", subprocess.PIPE)
    return subprocess.run(
        [SPVLLC, *arguments], stderr=subprocess.PIPE, timeout=60, check=False, **how
    )


def expect_error(done, words):
    assert done.returncode == 1 and done.stderr.count(b"\n") == 1 and words in done.stderr, done


def test_the_same_text():
    for text in (
        IR.replace(b"\n", b"\r\n"),
        IR.replace(b"\n", b"\r"),
        b"\xef\xbb\xbf" + IR,
        IR.rstrip(),
    ):
        assert compile_module(saved(text)) == MODULE
    assert compile_module(saved(IR.ljust(4096))) == MODULE
    for name in "a b.ll", "données 名.LL", os.fsdecode(b"\xff\n$(x).ll"), "wrong.bc":
        assert compile_module(saved(IR, name)) == MODULE


def test_names():
    for name in "größe", "a \\22quote\\22, a \\5C and a\\0Aline":
        path = saved(IR.replace(b"@NAME", f'@"{name}"'.encode()))
        assembled = run(
            "spirv-as", "--preserve-numeric-ids", "-", "-o", "-", stdin=run(SPVLLC, path, "-o", "-")
        )
        assert assembled[20:] == compile_module(path)[20:]
    for name in rb"\FF", rb"\C0\80", rb"\ED\A0\80", rb"\E2\82":
        assert "is not UTF-8" in diagnostic(saved(IR.replace(b"@NAME", b'@"' + name + b'"')))
    assert "NUL" in diagnostic(saved(IR.replace(b"@NAME", rb'@"a\00b"')))
    assert b"o?t\0" in compile_module(saved(IR.replace(b"%out", rb'%"o\FFt"')))


def test_other_formats():
    bitcode = run("llvm-as", stdin=IR)
    for data, words in [
        (IR.decode().encode("utf-16"), "UTF-16"),
        (IR.decode().encode("utf-16-le"), "UTF-16"),
        (IR.decode().encode("utf-16-be"), "UTF-16"),
        ((ROOT / "examples/saxpy.cl").read_bytes(), "source code"),
        (run(SPVLLC, "-", stdin=IR), "SPIR-V assembly"),
        (SPVLLC.read_bytes()[:4096], "object file"),
        (b"\x1f\x8b\x08\x00\x00binary", "binary"),
        (bitcode[:400], "bitcode cannot be read"),
        (IR.replace(b"store", b"stroe"), "in.ll:4:3: error: expected instruction"),
    ]:
        assert words in diagnostic(saved(data)), words
    assert "is LLVM IR, not SPIR-V" in diagnostic("-r", saved(bitcode))
    assert "Is a directory" in diagnostic(".")
    with open("huge.ll", "wb") as file:
        file.truncate(2 << 30)
    assert "limit of 1 GiB" in diagnostic("huge.ll")


def test_later_bitcode():
    """The producer's name is in six-bit characters, at no particular bit."""

    def packed(text):
        alphabet = string.ascii_lowercase + string.ascii_uppercase + string.digits
        return sum(alphabet.index(letter) << 6 * i for i, letter in enumerate(text))

    bitcode = run("llvm-as", stdin=IR)
    bits = int.from_bytes(bitcode, "little")
    at = next(at for at in range(999) if bits >> at & (1 << 36) - 1 == packed("LLVM22"))
    later = bits ^ (packed("LLVM22") ^ packed("LLVM31")) << at
    assert compile_module(saved(later.to_bytes(len(bitcode), "little"))) == MODULE
    # Some of these make a record that this LLVM does not know.
    damaged = ((later ^ 1 << bit).to_bytes(len(bitcode), "little") for bit in range(400, 1000))
    assert any(
        b"is from LLVM 31" in attempt("-filetype=null", input=data).stderr for data in damaged
    )


def test_depth():
    nest = "ptrtoint (ptr inttoptr (i64 " * 50000 + "1" + " to ptr) to i64)" * 50000
    assert "limit is 1000" in diagnostic(saved(f"@g = global i64 {nest}".encode()))
    assert (
        compile_module(saved(IR + b"; " + b"(" * 2000 + b'\n!0 = !{!"' + b"[" * 2000 + b'"}'))
        == MODULE
    )


def test_corrupt_bitcode():
    if b"__asan_init" in SPVLLC.read_bytes():
        return
    source = ROOT / "test/DebugInfo/execute.cl"
    bitcode = run("clang-22", "--target=spirv64", "-emit-llvm", "-c", "-g", source, "-o", "-")
    generator = random.Random(1)
    for number in range(600):
        data = bytearray(bitcode)
        data[generator.randrange(4, len(data))] ^= 1 << generator.randrange(8)
        threads = ["--whole-program", "-j3"] if number % 2 else []
        done = attempt(saved(data), "-filetype=null", *threads)
        if done.returncode or done.stderr:
            expect_error(done, b": error: ")
    assert resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss < 1 << 20


def test_memory_caps():
    if b"__asan_init" in SPVLLC.read_bytes():
        return

    def under(megabytes):
        cap = (megabytes << 20,) * 2
        return attempt(
            "in.ll",
            "-filetype=null",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, cap),
        )

    steps = "".join(f"  %v{i + 1} = add i32 %v{i}, {i}\n" for i in range(100_000))
    saved(f"define i32 @f(i32 %v0) {{\n{steps}  ret i32 %v100000\n}}\n".encode())
    assert under(250).returncode == 0
    expect_error(under(30), b"out of memory")


def test_failed_writes():
    def limit_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    saved(IR)
    saved(b"old", "out.spv")
    expect_error(attempt("in.ll", "-o", "out.spv", preexec_fn=limit_size), b"File too large")
    expect_error(attempt("in.ll", "-o", "/dev/full"), b"No space left")
    expect_error(attempt("in.ll", "-o", "missing/out.spv"), b"No such file")
    others = "--depfile=out.d", "--reflect=out.json", "--target-env=vulkan1.3"
    expect_error(attempt("in.ll", *others, "-o", "missing/out.spv"), b"No such file")
    expect_error(attempt("in.ll", *others, "-o", "out.h", "--c-name=1"), b"C identifier")
    expect_error(attempt("in.ll", "--depfile=missing/out.d", "-o", "out.spv"), b"No such file")
    expect_error(attempt("-o", "out.spv", input=b"define"), b"error")
    reader, writer = os.pipe()
    os.close(reader)
    expect_error(attempt("in.ll", "-o", "-", stdout=writer), b"Broken pipe")
    assert sorted(os.listdir()) == ["in.ll", "out.spv"] and Path("out.spv").read_bytes() == b"old"


def test_interrupts():
    data = b'@g = addrspace(1) constant [60000 x i8] c"' + b"x" * 60000 + b'"\n'
    saved(
        IR
        + b"".join(
            data.replace(b"@g", b"@g%d" % i).replace(b'"x', b'"%c' % (65 + i)) for i in range(20)
        )
    )
    start = time.monotonic()
    run(SPVLLC, "in.ll", "-o", "out.spv")
    duration = time.monotonic() - start
    whole = Path("out.spv").read_bytes()
    for step in range(1, 13):
        saved(b"old", "out.spv")
        with subprocess.Popen([SPVLLC, "in.ll", "-o", "out.spv"]) as child:
            time.sleep(duration * step / 12)
            child.send_signal(signal.SIGINT if step % 2 else signal.SIGTERM)
        assert sorted(os.listdir()) == ["in.ll", "out.spv"]
        assert Path("out.spv").read_bytes() in (b"old", whole)


def test_special_outputs():
    saved(IR)
    run(SPVLLC, "in.ll", "-o", "/dev/null")
    assert Path("/dev/null").is_char_device()
    with open(saved(b"earlier", "log"), "ab") as log:
        assert attempt("in.ll", "-filetype=obj", "-o", "/dev/stdout", stdout=log).returncode == 0
    assert Path("log").read_bytes() == b"earlier" + MODULE
    os.mkdir("folder")
    os.symlink("../target.spv", "folder/link.spv")
    for _ in "new", "existing":
        run(SPVLLC, "in.ll", "-o", "folder/link.spv")
        assert Path("folder/link.spv").is_symlink() and Path("target.spv").read_bytes() == MODULE
    os.symlink("in.ll", "alias")
    for option in "-o=in.ll", "-o=alias", "--depfile=./in.ll":
        expect_error(attempt("in.ll", option), b"would destroy the input")
    assert Path("in.ll").read_bytes() == IR


for name, test in list(globals().items()):
    if name.startswith("test_"):
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            test()
