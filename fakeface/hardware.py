"""What this machine has. Imports no Keras."""

import platform
import shutil
import subprocess
from pathlib import Path

import psutil


def cpu_facts() -> dict[str, str]:
    """Linux's description of the first core; empty elsewhere."""
    file = Path("/proc/cpuinfo")
    lines = file.read_text().split("\n\n")[0].splitlines() if file.exists() else []
    return {name.strip(): value.strip() for name, _, value in (s.partition(":") for s in lines)}


def cpu_has_bfloat16() -> bool:
    return not {"avx512_bf16", "amx_bf16"}.isdisjoint(cpu_facts().get("flags", "").split())


def cpu_name() -> str:
    process = psutil.Process()
    cores = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count()
    return f"{cpu_facts().get('model name', platform.machine())}, {cores} cores"


def nvidia_cards() -> list[str]:
    """The cards that the driver sees, whether or not TensorFlow can use them."""
    if not shutil.which("nvidia-smi"):
        return []
    query = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
    answer = subprocess.run(query, capture_output=True, text=True)
    return answer.stdout.strip().splitlines() if answer.returncode == 0 else []
