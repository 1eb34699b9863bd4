"""Device functions that find a group's tile, and read and write it."""

from cuda import coop

from . import dsl


def group_of(shape):
    """Return a device function that returns the group."""
    width = shape.width
    if not width:
        return dsl.device(lambda: coop.this_block())
    if width == 32:
        return dsl.device(lambda: coop.this_warp())
    return dsl.device(lambda: coop.this_block().group_by(width))


@dsl.device
def tile_of(group):
    return coop.this_grid().rank() // group.count()


@dsl.device
def take(group, rows, items_per_thread):
    """Read a blocked tile without the primitive that does so."""
    items = coop.ThreadData(items_per_thread)
    for i in range(items_per_thread):
        items[i] = rows[tile_of(group), group.rank() * items_per_thread + i]
    return items


@dsl.device
def give(group, rows, items):
    for i in range(len(items)):
        rows[tile_of(group), group.rank() * len(items) + i] = items[i]


def valid_reader(partial_tile):
    """Return a device function that gives a tile's valid_items, or None for full tiles."""
    if partial_tile:
        return dsl.device(lambda group, valid: valid[tile_of(group)])
    return dsl.device(lambda group, valid: None)
