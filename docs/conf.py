"""The site of CUB, cuda.coop and doxproof itself."""

import os
from importlib.metadata import distribution
from pathlib import Path

from cuda.coop._core import kinds
from cuda.coop._core.support import LANGUAGES, Feature

# The CUB that is documented is the one that the examples and cuda.coop compile against.
CCCL = distribution("nvidia-cuda-cccl").locate_file("nvidia/cu13")
os.environ["CCCL_INCLUDE"] = f"{CCCL}/include/cccl"
UPSTREAM = "https://github.com/NVIDIA/cccl/blob/v3.5.0"

project = "CUB and cuda.coop"
html_title = project
copyright = "the doxproof authors; CUB's reference: NVIDIA Corporation and Duane Merrill"

# Where the site is served. The sitemap needs it for whole addresses; no page does.
html_baseurl = os.environ.get("DOCS_URL", "")

extensions = ["doxproof", "sphinx.ext.napoleon", "sphinx_design"]
myst_enable_extensions = ["colon_fence", "deflist", "substitution"]
myst_heading_anchors = 3
# The site builds without the extras of cuda-coop.
autodoc_mock_imports = ["cutlass"]
# CUB's comments mean code by single backticks.
default_role = "literal"

support = [
    ["Feature", *(language.name for language in LANGUAGES)],
    *([f.value, *(language.verdict(f) for language in LANGUAGES)] for f in Feature),
]
item_types = [
    ["Use", *kinds.TITLES.values()],
    *(
        [use, *("yes" if kind in defined else "no" for kind in kinds.TITLES)]
        for use, defined in kinds.USES.items()
    ),
]


def table(rows: list[list[str]], widths: str) -> str:
    cells = "".join("\n* - " + "\n  - ".join(row) for row in rows)
    return f":::{{list-table}}\n:header-rows: 1\n:widths: {widths}\n{cells}\n:::"


myst_substitutions = {
    "support_table": table(support, "4 3 3 6"),
    "item_table": table(item_types, "6 2 2 2 2 2"),
}

locale_dirs = ["locale"]
gettext_compact = False
gettext_location = False
doxproof_translations = {
    "zh_CN": "本页由语言模型翻译 (model-translated)。如有出入，请以英文原文为准。",  # noqa: RUF001
}

doxproof_doxyfiles = {"cub": "../Doxyfile"}
doxproof_doxygen = "1.18"
doxproof_topics = {
    "Device-wide algorithms": ["cub/device/device_*"],
    "Block-wide algorithms": [
        f"cub::Block{name}"
        for name in (
            *("AdjacentDifference", "Discontinuity", "Exchange", "Histogram", "Load", "MergeSort"),
            *("RadixRank", "RadixSort", "Reduce", "RunLengthDecode", "Scan", "Shuffle", "Store"),
        )
    ],
    "Warp-wide algorithms": [
        f"cub::Warp{name}"
        for name in ("Exchange", "Load", "MergeSort", "Reduce", "ReduceBatched", "Scan", "Store")
    ],
}

# What CUB's comments name and its wheel does not ship.
doxproof_path_map = {
    "../../../cub/examples/block/example_block_scan.cu": "../examples/cub/block_scan.cu",
    **{
        f"../../../cub/test/catch2_test_{program.name}": f"../examples/cub/{program.name}"
        for program in sorted(Path(__file__).parents[1].glob("examples/cub/*.cu"))
    },
    "../../../cub/test/warp/catch2_test_warp_reduce_batched_api.cu": (
        "../examples/cub/warp_reduce_batched_api.cu"
    ),
    "../../../cub/": f"{UPSTREAM}/cub/",
    **dict.fromkeys(("../index.html#sec0", "index.html#sec0"), "cub/collectives.md"),
    "../index.html#sec5sec3": "cub/arrangements.md",
    "cccl:LICENSE": f"{CCCL}/cccl/LICENSE",
    **{
        f"../../img/{name}_logo.png": f"img/{name}_logo.svg"
        for name in ("reduce", "sorting", "warp_reduce", "warp_scan")
    },
    **{f"shfl_{way}_logo.png": f"img/shfl_{way}_logo.svg" for way in ("up", "down", "broadcast")},
}

# Examples for the functions whose comments include none.
doxproof_attached = ["../examples/cub/entries/*.cu"]
doxproof_receipts = "../examples/receipts"
doxproof_libraries = ["nvidia-cuda-cccl"]
doxproof_include_dirs = ["../cub_headers", os.environ["CCCL_INCLUDE"]]
doxproof_flags = {"cuda": ["-std=c++17"]}
doxproof_sanitizer = True
# The timed examples first run beside all others, on one GPU.
doxproof_timeout = 300
doxproof_examples = {
    "../examples/tutorial/examples/*": {"flags": ["-I{project}/examples/tutorial/include"]},
    # These run CUB's transform kernel. racecheck warns of a barrier there that one thread both
    # sets up and arrives at.
    **{
        f"../examples/cub/device_{name}.cu": {"racecheck": False}
        for name in ("find_api", "find_env_api", "transform_api")
    },
    "../examples/numba_mlir/*": {"requires": ["numba-cuda-mlir"]},
    "../examples/cutlass/*": {"requires": ["nvidia-cutlass-dsl[cu13]"]},
    **{
        f"../examples/gemm/{name}.py": {"requires": ["nvidia-cublas"]}
        for name in ("ladder", "fp16", "int8", "batched")
    },
    **{
        f"../examples/pytorch/{name}.py": {"requires": ["torch"]}
        for name in ("rms_norm", "softmax", "topk_sampling")
    },
    "../examples/inference/evaluate.py": {"requires": ["mlxtend"]},
    "../benchmarks/coop/*": {"simulate": False},
    "../benchmarks/coop/kernel_time.py": {
        "requires": ["numba-cuda-mlir", "nvidia-cutlass-dsl[cu13]"]
    },
    "../benchmarks/coop/compile_time.py": {
        "args": ["{project}/.nox/peer", "--repeats", "1"],
        "requires": ["../.nox/peer/cuda"],
    },
}
