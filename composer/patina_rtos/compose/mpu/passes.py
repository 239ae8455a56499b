"""From the graph to the image. Addresses depend on sizes, so everything is linked twice."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from patina_rtos.compose.callgraph import largest_frame
from patina_rtos.compose.fit import Measured, check_slots
from patina_rtos.compose.layout import stored_image
from patina_rtos.compose.linked import ANYWHERE, Linked, Starts
from patina_rtos.compose.linker import Linker
from patina_rtos.compose.mpu.fit import check_fit
from patina_rtos.compose.mpu.formed import formed_kernel
from patina_rtos.compose.mpu.layout import RESET_VECTOR_BYTES, FlatLayout, Size
from patina_rtos.compose.mpu.maps import FlatPlacement, check_regions
from patina_rtos.compose.runtime_plan import component_plan
from patina_rtos.elf import Elf
from patina_rtos.managers import SCHEDULER
from patina_rtos.model import Component
from patina_rtos.regions import LEAST_UNIT

#: The compiler probes a large frame as it makes it, and is never further ahead of its probes than this.
_PROBE_BYTES = 4096
_LINKABLE_BYTES = 1 << 28
_ERASED = b"\xff"


def _link(
    linker: Linker, layout: FlatLayout, starts: Mapping[str, Starts], *, probing: bool
) -> tuple[FlatPlacement, dict[str, Linked]]:
    step, probes = "probing-" * probing, starts if probing else ()
    plans = {name: component_plan(layout, name) for name in layout.graph.numbers}
    components = linker.link(f"{step}components", plans, starts, probes)
    placement = FlatPlacement(layout, components)
    return placement, components | linker.link(
        f"{step}kernel", {"kernel": formed_kernel(placement)}, starts, probes
    )


def _size(part: Linked, component: Component | None) -> Size:
    alignments = {False: LEAST_UNIT, True: LEAST_UNIT}
    elf = Elf(part.path)
    discarded = max((length for start, length in elf.code_ranges() if not start), default=0)
    for section in (section for section in elf.sections if section.is_in_memory):
        is_data = section.address >= ANYWHERE.data
        alignments[is_data] = max(alignments[is_data], section.alignment)
    data = part.segments[-1]
    size = Size(part.code_size, data.size, len(data.contents), alignments[False], alignments[True], discarded)
    if component and component.slot:  # Its flash holds only what the writer loads at boot.
        return replace(size, code=len(stored_image(component, part)), data=component.slot.data, initialised=0)
    if component and component.sealed:
        return replace(size, code=len(part.whole_image), initialised=0)
    return size


def place(linker: Linker) -> tuple[FlatPlacement, int, bytes]:
    """Also gives the image's address and its bytes."""
    graph, base = linker.graph, linker.graph.system.board.flash_base
    check_regions(graph)
    frames = {name: largest_frame(a.probe.path) or _PROBE_BYTES for name, a in graph.applications.items()}
    frames |= dict.fromkeys(graph.system.slots, _PROBE_BYTES)
    frames |= {name: graph.prebuilt.needs[name].largest_frame for name in graph.parts}
    guards = {name: min(frame, _PROBE_BYTES) + FlatLayout.exception_bytes for name, frame in frames.items()}
    if isinstance(graph.system.scheduler, Path):  # Nothing has measured a user's policy.
        guards[SCHEDULER] = _PROBE_BYTES

    names = [*graph.numbers, "kernel"]
    draft = FlatLayout(graph, guards, dict.fromkeys(names, Size()))
    if draft.ram_used > _LINKABLE_BYTES:  # Any other waits for the true sizes, to say how much it needs.
        sizes = {name: _size(a.probe, a.component) for name, a in graph.applications.items()}
        rough = FlatLayout(graph, guards, {**draft.sizes, **sizes})
        check_fit(rough, Measured.applications_only(rough, rough.totals()))
    _, probes = _link(linker, draft, dict.fromkeys(names, ANYWHERE), probing=True)
    check_slots(draft, probes)
    components = graph.system.components
    layout = FlatLayout(graph, guards, {name: _size(probes[name], components.get(name)) for name in names})
    probed = FlatPlacement(layout, {name: probes[name] for name in graph.numbers})
    check_fit(layout, Measured.whole(probed, {name: probe.path for name, probe in probes.items()}))
    placement, parts = _link(linker, layout, layout.starts, probing=False)
    check_slots(layout, parts)

    flash = bytearray(_ERASED * layout.flash_used)
    for name in graph.whole:
        is_slot, part = name in layout.built_in, parts.pop(name)
        place = layout.built_in[name] if is_slot else layout.code[name]
        whole = stored_image(components[name], part) if is_slot else part.whole_image
        assert len(whole) <= len(place), name
        flash[place.start - base : place.start - base + len(whole)] = whole
    for name, part in parts.items():
        code, constants, data = part.segments
        assert part.code_size <= len(layout.code[name]) and data.size <= len(layout.data[name]), name
        image = layout.images[name].start if name != "kernel" else part.symbols["data_image"]
        for address, segment in ((code.address, code), (constants.address, constants), (image, data)):
            flash[address - base : address - base + len(segment.contents)] = segment.contents
    flash[:RESET_VECTOR_BYTES] = parts["kernel"].segments[0].contents[:RESET_VECTOR_BYTES]
    return placement, base, bytes(flash)
