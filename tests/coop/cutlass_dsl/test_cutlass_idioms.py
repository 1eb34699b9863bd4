"""Habits of the CUTLASS DSL's users, judged by what is traced and linked without a GPU."""

import dataclasses

import pytest
from cuda import coop

cutlass = pytest.importorskip("cutlass")
from cuda.coop import cutlass as cutlass_coop  # noqa: E402
from cutlass import cute  # noqa: E402
from cutlass.cute.runtime import make_fake_compact_tensor  # noqa: E402
from cutlass_offline import linked  # noqa: E402


def link(kernel, kind=cutlass.Int32, *, block=64, pack=lambda tensor: tensor):
    @cute.jit
    def launch(tensor):
        kernel(pack(tensor)).launch(grid=1, block=block)

    return linked(launch, make_fake_compact_tensor(kind, (256,)))


def rebuilt(tensor):
    return cute.make_tensor(tensor.iterator, tensor.layout)


def own_part(tensor):
    atom = cute.make_copy_atom(cute.nvgpu.CopyUniversalOp(), tensor.element_type)
    copy = cute.make_tiled_copy_tv(atom, cute.make_layout(64), cute.make_layout(4))
    return copy.get_slice(cute.arch.thread_idx()[0]).partition_S(rebuilt(tensor))


@dataclasses.dataclass(frozen=True)
class Params:
    keys: cute.Tensor


class Holder:
    def __init__(self, keys):
        self.keys, self.owner = keys, self

    def __extract_mlir_values__(self):
        return cutlass.extract_mlir_values(self.keys)

    def __new_from_mlir_values__(self, values):
        return Holder(cutlass.new_from_mlir_values(self.keys, values))


def signed_at_its_address(tensor):
    address = tensor.iterator.toint()
    return cute.make_tensor(cute.make_ptr(cutlass.Int32, address, cutlass.AddressSpace.gmem), 4)


@pytest.mark.parametrize(
    ("pack", "view", "expected"),
    [
        (Params, lambda given: rebuilt(given.keys), "Uint32"),
        (lambda keys: Params(rebuilt(keys)), lambda given: given.keys, "Uint32"),
        (lambda keys: (Holder(rebuilt(keys)),), lambda given: given[0].keys, "Uint32"),
        (rebuilt, lambda keys: cute.make_tensor(keys.iterator.align(16), 4), "Uint32"),
        (rebuilt, own_part, "Uint32"),
        (rebuilt, signed_at_its_address, "Int32"),
    ],
)
def test_unsigned_argument_keeps_its_sign(pack, view, expected):
    seen = []

    @cute.kernel
    def kernel(given):
        seen.append(cutlass_coop.from_tensor(view(given)).dtype.__name__)

    link(kernel, cutlass.Uint32, pack=pack)
    assert seen == [expected]


def bytes_of_shared():
    return cute.arch.alloc_smem(cutlass.Uint8, 64, 16)


def in_a_struct(kind):
    @cute.struct
    class Shared:
        keys: cute.struct.MemRange[kind, 4]

    return cutlass.memory.SmemAllocator().allocate(Shared).keys.data_ptr()


POINTERS = {
    "alloc_smem": lambda kind, _: cute.arch.alloc_smem(kind, 4),
    "get_dyn_smem": lambda kind, _: cute.arch.get_dyn_smem(kind),
    "allocate_array": lambda kind, _: cutlass.memory.SmemAllocator().allocate_array(kind, 4),
    "allocate_tensor": lambda kind, _: (
        cutlass.memory.SmemAllocator().allocate_tensor(kind, 4).iterator
    ),
    "struct": lambda kind, _: in_a_struct(kind),
    "array": lambda kind, _: cutlass.Array(kind, 4).data_ptr(),
    "registers": lambda kind, _: cute.make_rmem_tensor(4, kind).iterator,
    "make_ptr": lambda kind, given: cute.make_ptr(kind, given.iterator.toint(), given.memspace),
    "recast_ptr": lambda kind, _: cute.recast_ptr(bytes_of_shared(), dtype=kind),
    "recast_tensor": lambda kind, given: cute.recast_tensor(given, kind).iterator,
    "recast_to_no_type": lambda kind, _: cute.recast_ptr(cute.arch.alloc_smem(kind, 4)),
    "moved": lambda kind, _: (cute.arch.alloc_smem(kind, 16) + 1).align(16),
}


@pytest.mark.parametrize("name", POINTERS)
def test_memory_keeps_the_sign_that_it_was_made_with(name):
    kinds, seen = [cutlass.Uint32, cutlass.Int32, cutlass.Uint16], []

    def note(given):
        # All are made before cuda.coop first hears of the kernel.
        tensors = [cute.make_tensor(POINTERS[name](kind, given), 4) for kind in kinds]
        for tensor in tensors:
            loaded = coop.ThreadData(1)
            loaded_by = coop.this_block().group_by(1)
            coop.load(loaded_by, tensor, loaded)
            seen.append((loaded.dtype, cutlass_coop.from_tensor(tensor).dtype))

    @cute.kernel
    def kernel(given):
        note(given)

    link(kernel, cutlass.Uint32)
    assert seen == [(kind, kind) for kind in kinds]


def test_pointer_that_the_launcher_casts_keeps_its_sign():
    seen = []

    @cute.kernel
    def kernel(pointer):
        seen.append(cutlass_coop.from_tensor(cute.make_tensor(pointer, 4)).dtype)

    link(kernel, pack=lambda tensor: cute.recast_ptr(tensor.iterator, dtype=cutlass.Uint32))
    assert seen == [cutlass.Uint32]


def bare_maximum(left, right):
    """Inline assembly and the dialects' operations give such values."""
    return left if left.ir_value() > right.ir_value() else right


@dataclasses.dataclass
class Maximum:
    """Like any dataclass that is not frozen, it has no hash."""

    def __call__(self, left, right):
        return left if left > right else right


def test_operators_that_mean_the_same_compile_to_the_same():
    def code(op):
        @cute.kernel
        def kernel(tensor):
            warp = coop.this_warp()
            tensor[warp.rank()] = coop.inclusive_scan(warp, tensor[warp.rank()], scan_op=op)

        return link(kernel, cutlass.Float32).disassembly()

    assert code(bare_maximum) == code(Maximum()) != code(lambda left, _: left)


def test_mask_stays_boolean_when_it_is_rebuilt_from_its_pointer():
    seen = []

    @cute.kernel
    def kernel(mask):
        stated = cute.recast_ptr(cute.arch.alloc_smem(cutlass.Int8, 4), dtype=cutlass.Boolean)
        as_bytes = cute.recast_ptr(mask.iterator, dtype=cutlass.Int8)
        for pointer in (mask.iterator + 1, stated, as_bytes):
            items = coop.ThreadData(1)
            coop.load(coop.this_block(), cute.make_tensor(pointer, 3), items)
            seen.append(items.dtype)

    link(kernel, cutlass.Boolean)
    assert seen == [cutlass.Boolean, cutlass.Boolean, cutlass.Int8]


def test_narrow_floats_convert_to_wider_items(bench):
    lines = """\
        half = reals[0].to(cutlass.Float16)
        reals[1] = half
        wide = coop.ThreadData(2)
        wide[0], wide[1] = reals[2].to(cutlass.BFloat16), cutlass.Float32(0)
        assert wide.dtype is cutlass.Float32
        reals[2] = wide[0]
        coop.load(block, floats, wide, valid_items=ints[0], oob_default=half)
        reals[3] = wide[0]
        coop.store(block, floats, reals)
        """
    code = bench.link(lines).disassembly()
    assert ".F16" in code and ".BF16" in code


class Keeper:
    """Makes an object in its first kernel, and uses it in all."""

    def __init__(self, make, use):
        self.make, self.use, self.kept = make, use, None

    @cute.kernel
    def kernel(self, tensor):
        if cutlass.const_expr(self.kept is None):
            self.kept = self.make()
        self.use(self.kept, tensor)


def test_group_that_an_object_keeps_follows_the_launch():
    counts = []
    keeper = Keeper(coop.this_block, lambda block, _: counts.append(block.count()))
    for block in (64, 128):
        link(keeper.kernel, block=block)
    assert counts == [64, 128]


def test_scratch_that_an_object_keeps_serves_the_next_kernel():
    def add(scratch, tensor):
        tensor[0] = coop.sum(coop.this_block(), tensor[1], temp_storage=scratch)

    keeper = Keeper(coop.TempStorage, add)
    assert link(keeper.kernel).cubin == link(keeper.kernel).cubin


@pytest.mark.parametrize(
    "use",
    [lambda items, _: items[0], lambda items, tensor: coop.load(coop.this_block(), tensor, items)],
)
def test_payload_that_an_object_keeps_is_refused(use):
    keeper = Keeper(lambda: coop.ThreadData(1, "i4"), use)
    link(keeper.kernel)
    with pytest.raises(ValueError, match=r"idioms\.py:\d+: coop\.ThreadData: .* another kernel"):
        link(keeper.kernel)
