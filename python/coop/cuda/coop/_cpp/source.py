"""Generates one C++ translation unit for all primitives that a kernel calls.

Each call becomes an ``extern "C"`` function that returns nothing. Its parameters are, for each
operand that is given, in the table's order:

- for an array, its address, its length and its stride in bytes;
- for an index, a 64-bit integer;
- for anything else, its address;

and then the address of each result. A Python operator is a function that the back end defines,
which takes the addresses of its result and of its two operands.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from cuda.coop._core.dtypes import FLOAT32
from cuda.coop._core.errors import Location, blame
from cuda.coop._core.operands import Array, Items
from cuda.coop._core.roles import Constant, Index, Input, Memory, Operator, Role, Value
from cuda.coop._core.storage import SCRATCH_ALIGNMENT, Region
from cuda.coop._core.validation import ValidCall
from cuda.coop._cpp import spelling
from cuda.coop._cpp.overflow import wrapping

# Nearly all of NVRTC's time goes to what these include, so they make the precompiled header.
_SHARED_HEADERS = ("load_store", "reduce", "scan", "scratch")
PREAMBLE = "".join(f"#include <coop/{name}.cuh>\n" for name in _SHARED_HEADERS)
PREAMBLE += "#pragma nv_hdrstop\n"

_EXPORT = 'extern "C" __device__ void'


@dataclass(frozen=True)
class Step:
    """One call of a kernel."""

    number: int
    valid: ValidCall
    followers: frozenset[int]
    """The numbers of the steps that may run after this one. In a loop, its own is among them."""

    @property
    def symbol(self) -> str:
        return function_symbol(self.number)

    @property
    def syncs_grid(self) -> bool:
        return self.valid.primitive.template == "sync" and self.valid.call.group.kind == "grid"


@dataclass(frozen=True)
class Source:
    """A translation unit, and the constant expressions whose values the host needs."""

    text: str
    questions: tuple[str, ...]


SCRATCH_BYTES, DYNAMIC_BYTES = "sizeof(Layout)", "Scratch::dynamic_bytes"


def function_symbol(number: int) -> str:
    """Return the name of the function that makes a call."""
    return f"cuda_coop_call_{number}"


def operator_symbol(number: int) -> str:
    """Return the name under which the back end defines a call's Python operator."""
    return f"cuda_coop_operator_{number}"


class Unit:
    """The generated code of one kernel."""

    def __init__(self, steps: Sequence[Step], static_bytes: int) -> None:
        self._steps = steps = [replace(step, valid=wrapping(step.valid)) for step in steps]
        self._static_bytes = static_bytes
        self._primitives = [step for step in steps if not step.valid.primitive.is_method]
        self._regions = list(dict.fromkeys(step.valid.region for step in self._primitives))

    def size_of(self, region: Region | None) -> str:
        """Return the question whose answer is the bytes that a region's primitives need."""
        return f"sizeof(Region{self._regions.index(region)})"

    @property
    def regions(self) -> list[Region]:
        """The TempStorage objects that are used."""
        return [region for region in self._regions if region]

    def require_room(self, answers: Mapping[str, int], places: Mapping[Region, Location]) -> None:
        """Refuse a TempStorage that its primitives turn out to exceed."""
        for region in self.regions:
            with blame(places[region], "coop.TempStorage"):
                region.require_room(answers[self.size_of(region)])

    def source(self) -> Source:
        headers = {step.valid.primitive.header for step in self._steps} - set(_SHARED_HEADERS)
        lines = [f"#include <coop/{header}.cuh>" for header in sorted(headers)]
        if any(_needs_numbers(step.valid) for step in self._steps):
            lines.insert(0, "#include <coop/numbers.cuh>")
        lines += map(_alias, self._primitives)
        lines += self._layout()
        for step in self._steps:
            lines += self._function(step)
        questions = (SCRATCH_BYTES, DYNAMIC_BYTES, *map(self.size_of, self.regions))
        return Source(PREAMBLE + "\n".join(lines) + "\n", questions)

    def _layout(self) -> Iterator[str]:
        members = []
        for number, region in enumerate(self._regions):
            yield f"struct Region{number} {{"
            yield from self._region_members(region)
            yield "};"
            options = region or Region()
            alignment = max(options.alignment or 1, SCRATCH_ALIGNMENT)
            members.append(
                f"  union alignas({alignment}) {{ Region{number} used; "
                f"char reserved[{options.size_in_bytes or 1}]; }} region{number};"
            )
        # Units that are linked together number their steps apart, and must not share an instance.
        yield f"inline namespace from_call_{self._steps[0].number} {{"
        yield from ("struct Layout {", *members, "};", "}")
        yield f"using Scratch = coop::Scratch<Layout, {self._static_bytes}>;"

    def _region_members(self, region: Region | None) -> Iterator[str]:
        # Groups of different sizes do not wait for each other, so they never share bytes.
        steps = [step for step in self._primitives if step.valid.region is region]
        keyword = "struct" if region and region.sharing == "exclusive" else "union"
        for group in dict.fromkeys(step.valid.call.group for step in steps):
            numbers = [step.number for step in steps if step.valid.call.group == group]
            fields = " ".join(f"Call{number}::Storage call{number};" for number in numbers)
            instances = group.block_threads // group.size
            yield f"  {keyword} {{ {fields} }} {group.kind}{group.size}[{instances}];"

    def _function(self, step: Step) -> Iterator[str]:
        valid, parameters, arguments = step.valid, [], []
        for name, role in valid.primitive.roles.items():
            if isinstance(role, Operator):
                if callable(valid.call[name]):
                    yield f"{_EXPORT} {operator_symbol(step.number)}(void*, void*, void*);"
                arguments.append(_operator(step, name, role))
            elif not isinstance(role, Constant):
                declared, passed = _operand(valid, name, role)
                parameters += declared
                arguments.append(passed)
        for index, result in enumerate(valid.plan.results):
            parameters.append(f"void* result{index}")
            arguments.append(_array(f"result{index}", result))
        yield f"{_EXPORT} {step.symbol}({', '.join(parameters)}) {{"
        yield f"  using Group = {spelling.group_type(valid.call.group)};"
        yield f"  {spelling.block_type(valid.call.group)}::assume_shape();"
        yield from self._body(step, arguments)
        yield "}"

    def _body(self, step: Step, arguments: list[str]) -> Iterator[str]:
        valid, group = step.valid, step.valid.call.group
        if valid.primitive.is_method:
            target = "".join(f"({result})[0] = " for result in arguments)
            yield f"  {target}Group::{valid.primitive.template}();"
            return
        region = f"Scratch::get().region{self._regions.index(valid.region)}.used"
        storage = f"{region}.{group.kind}{group.size}[Group::index()].call{step.number}"
        yield f"  Call{step.number}::run({', '.join([storage, *arguments])});"
        if reusers := self._reusers(step):
            later = " || ".join(f"coop::uses_storage<Call{number}>" for number in reusers)
            yield f"  if (coop::uses_storage<Call{step.number}> && ({later})) Group::sync();"

    def _reusers(self, step: Step) -> list[int]:
        """Return the steps that must not touch this step's bytes before its group is done."""
        options = step.valid.region or Region()
        return [
            other.number
            for other in self._primitives
            if options.auto_sync
            and other.number in step.followers
            and other.valid.region is step.valid.region
            and other.valid.call.group == step.valid.call.group
            and (options.sharing == "shared" or other is step)
        ]


def _needs_numbers(valid: ValidCall) -> bool:
    operands = [one for one in valid.call.arguments.values() if isinstance(one, Items | Array)]
    return any(spelling.is_from_numbers_header(operand.dtype) for operand in operands)


def _alias(step: Step) -> str:
    valid, rest = step.valid, step.valid.plan.template_arguments
    if widens := _works_in_float32(valid):
        rest = (FLOAT32, *rest[1:])
    arguments = [spelling.group_type(valid.call.group), *map(spelling.template_argument, rest)]
    template = f"coop::{valid.primitive.template}<{', '.join(arguments)}>"
    return f"using Call{step.number} = {f'coop::InFloat32<{template}>' if widens else template};"


def _works_in_float32(valid: ValidCall) -> bool:
    for name, role in valid.primitive.roles.items():
        if isinstance(role, Operator):
            dtype = valid.call[role.over].dtype
            return bool(role.working_type(valid.call[name], dtype) != dtype)
    return False


def _operator(step: Step, name: str, role: Operator) -> str:
    call = step.valid.call
    if not callable(call[name]):
        return spelling.OPERATORS[call[name]] + "{}"
    item = spelling.item_type(call[role.over].dtype)
    result = "bool" if role.predicate else item
    return f"coop::ForeignOperator<{item}, {result}, {operator_symbol(step.number)}>{{}}"


def _operand(valid: ValidCall, name: str, role: Role) -> tuple[list[str], str]:
    """Return an operand's parameters, and the argument that ``run`` gets for them."""
    value = valid.call[name]
    if value is None:
        return [], "coop::None{}"
    if isinstance(role, Index):
        return [f"long long {name}"], name
    if isinstance(role, Value):
        return [f"void* {name}"], f"*({spelling.item_type(valid.call[role.like].dtype)}*){name}"
    if isinstance(role, Memory):
        item = ("" if role.written else "const ") + spelling.item_type(value.dtype)
        span = f"coop::Span<{item}, {spelling.template_argument(value.contiguous)}>"
        declared = [f"void* {name}", f"long long {name}_size", f"long long {name}_stride"]
        return declared, f"{span}{{({item}*){name}, {name}_size, {name}_stride}}"
    return [f"void* {name}"], _array(name, value, "const " if isinstance(role, Input) else "")


def _array(address: str, items: Items, qualifier: str = "") -> str:
    return f"*({qualifier}{spelling.item_type(items.dtype)}(*)[{items.count}]){address}"
