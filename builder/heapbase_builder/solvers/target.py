"""The processor that kernels are compiled for."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import llvmlite.binding as llvm


@dataclass(frozen=True)
class Target:
    """A processor as LLVM names it, such as Target("x86_64-unknown-linux-gnu", "x86-64", "+sse2")."""

    triple: str
    cpu: str
    features: str

    @property
    def vector_bits(self) -> int:
        """The width of its vectors of 16-bit integers. SSE2 and NEON both have 128."""
        features = self.features.split(",")
        if "+avx512bw" in features:
            return 512
        return 256 if "+avx2" in features else 128

    def machine(self, level: int) -> Any:
        return llvm.Target.from_triple(self.triple).create_target_machine(
            cpu=self.cpu, features=self.features, opt=level, jit=True
        )


@cache
def host() -> Target:
    """The processor of this computer."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return Target(llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten())
