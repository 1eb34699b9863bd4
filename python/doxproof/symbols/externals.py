"""Public addresses of the standard library's and the CUDA runtime's names, with no network."""

from __future__ import annotations

import builtins
import re
import sys
from urllib.parse import quote

_CPPREFERENCE = "https://en.cppreference.com/"
_RUNTIME = "https://docs.nvidia.com/cuda/cuda-runtime-api/"
_GUIDE = "https://docs.nvidia.com/cuda/cuda-c-programming-guide/index.html"
_PYTHON = "https://docs.python.org/3/library/"

# The names that have a page of their own, by cppreference's folder.
_FOLDERS = {
    "algorithm": "copy fill find for_each max min reduce sort swap transform",
    "atomic": "atomic atomic_flag atomic_ref memory_order",
    "chrono": "duration steady_clock system_clock time_point",
    "concepts": "convertible_to derived_from floating_point integral invocable same_as",
    "container": "array deque forward_list list map mdspan multimap multiset priority_queue queue "
    "set span stack unordered_map unordered_set vector",
    "error": "error_code exception exception_ptr invalid_argument length_error logic_error "
    "out_of_range overflow_error runtime_error system_error",
    "iterator": "iterator_traits reverse_iterator",
    "memory": "allocator allocator_traits enable_shared_from_this shared_ptr unique_ptr weak_ptr",
    "memory/new": "bad_alloc",
    "numeric": "complex valarray",
    "string": "basic_string basic_string_view",
    "thread": "barrier condition_variable future latch lock_guard mutex promise recursive_mutex "
    "shared_mutex thread unique_lock",
    "types": "add_pointer byte common_type conditional conjunction decay disjunction enable_if "
    "integral_constant is_arithmetic is_base_of is_const is_convertible is_enum is_floating_point "
    "is_integral is_invocable is_pointer is_reference is_same is_signed is_trivially_copyable "
    "is_unsigned is_void make_signed make_unsigned max_align_t nullptr_t numeric_limits ptrdiff_t "
    "remove_cv remove_cvref remove_pointer remove_reference size_t type_info underlying_type "
    "void_t",
    "utility": "any bitset declval expected forward hash initializer_list integer_sequence move "
    "optional pair tuple variant",
    "utility/functional": "equal_to function greater identity less minus multiplies plus "
    "reference_wrapper",
}
# The names that share a page.
_SHARED = {
    "container/mdspan/extents": "dextents extents",
    "io/basic_istream": "basic_istream istream",
    "io/basic_ostream": "basic_ostream ostream",
    "string/basic_string": "string wstring",
    "string/basic_string_view": "string_view",
    "types/integral_constant": "bool_constant false_type true_type",
    "types/result_of": "invoke_result result_of",
    "utility/integer_sequence": "index_sequence make_index_sequence",
}
_PAGES = {
    **{name: f"{folder}/{name}" for folder, names in _FOLDERS.items() for name in names.split()},
    **{name: page for page, names in _SHARED.items() for name in names.split()},
}
_INTEGER = re.compile(r"u?int(_fast|_least)?(8|16|32|64|max|ptr)_t")
_VECTOR = re.compile(r"dim3|(u?(char|short|int|long|longlong)|float|double)[1-4]")
_RUNTIME_TYPE = re.compile(
    r"cuda[A-Z]\w*_t|cuda(Error\w*|Success|MemcpyKind|Memcpy(Host|Device)To(Host|Device)"
    r"|MemcpyDefault|Stream(Default|Legacy|NonBlocking|PerThread)|\w+(Attr|Kind|Type|Flags))"
)
_RUNTIME_STRUCTS = {"cudaDeviceProp", "cudaExtent", "cudaFuncAttributes", "cudaMemPoolProps"}
_RUNTIME_GROUPS = {
    "MEMORY__POOLS": r"cuda(MallocAsync|FreeAsync|MallocFromPoolAsync|MemPool\w+)",
    "MEMORY": r"cuda(Malloc|Free|Mem|HostAlloc|HostRegister|HostUnregister)\w*",
    "STREAM": r"cudaStream\w+",
    "EVENT": r"cudaEvent\w+",
    "ERROR": r"cuda(GetLastError|PeekAtLastError|GetErrorName|GetErrorString)",
    "DEVICE": r"cuda(Device|GetDevice|SetDevice)\w*",
    "EXECUTION": r"cuda(Launch|Func)\w+",
    "OCCUPANCY": r"cudaOccupancy\w+",
}


def cpp_address(name: str) -> str | None:
    """Return the public reference of a qualified C++ name, if it is a standard or CUDA one."""
    name = name.removeprefix("::")
    # libcu++ documents its standard names by pointing to the standard's.
    if standard := re.match(r"(?:cuda::)?std::(?:chrono::)?([a-z]\w*)", name):
        search = (
            f"{_CPPREFERENCE}mwiki/index.php?search={quote(standard[0].removeprefix('cuda::'))}"
        )
        return _standard(standard[1]) or search
    if name in ("size_t", "ptrdiff_t") or _INTEGER.fullmatch(name):
        return _standard(name)
    if _VECTOR.fullmatch(name):
        return f"{_GUIDE}#built-in-vector-types"
    if name in _RUNTIME_STRUCTS:
        return f"{_RUNTIME}struct{name}.html"
    groups = (group for group, names in _RUNTIME_GROUPS.items() if re.fullmatch(names, name))
    group = "TYPES" if _RUNTIME_TYPE.fullmatch(name) else next(groups, None)
    return group and f"{_RUNTIME}group__CUDART__{group}.html"


def _standard(name: str) -> str | None:
    page = _PAGES.get(name) or _PAGES.get(re.sub(r"_[tv]$", "", name))
    page = "types/integer" if _INTEGER.fullmatch(name) else page
    return page and f"{_CPPREFERENCE}w/cpp/{page}"


def python_address(name: str) -> str | None:
    """Return the public reference of a built-in, or of a name in the standard library."""
    if name in ("None", "True", "False", "Ellipsis", "NotImplemented"):
        return f"{_PYTHON}constants.html#{name}"
    if (value := vars(builtins).get(name)) is not None:
        if isinstance(value, type) and issubclass(value, BaseException):
            return f"{_PYTHON}exceptions.html#{name}"
        is_container = hasattr(value, "__len__") and isinstance(value, type)
        return f"{_PYTHON}{'stdtypes' if is_container else 'functions'}.html#{name}"
    module, _, attribute = name.rpartition(".")
    # Only what is imported anyway is checked: importing on a comment's word would run code.
    if module.partition(".")[0] in sys.stdlib_module_names and hasattr(
        sys.modules.get(module), attribute
    ):
        return f"{_PYTHON}{module}.html#{name}"
    return None
