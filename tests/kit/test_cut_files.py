"""The cut files as a cutter would read them, put together on paper."""

import csv
from itertools import combinations, product
from xml.etree import ElementTree

import ezdxf
import pytest
from shapely import LineString, Point, Polygon, box, unary_union
from shapely.affinity import rotate, translate

from benchmarks.harness.play import lumiboard
from controller.present.kit.parts import parts_list
from engine.quartier.game import load_components
from hw_sim import PARTS
from hw_sim.geometry import GRID_HEIGHT_MM, OFF_CENTRE_MM, SENSOR_DEPTH_MM

PITCH = 386 / 16
EDGE = 15
"""From a layer's sheet to the first square."""
CENTRES = [(EDGE + (x + 0.5) * PITCH, EDGE + (y + 0.5) * PITCH) for y, x in product(range(16), repeat=2)]
LAYERS = ["top-frame", "top-floor", "sensor-sheet-reed", "sensor-sheet-hall", "base"]
SHEETS = [*LAYERS, "light-grid", "pieces-reed", "pieces-hall"]


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kit")
    assert lumiboard("kit", "-o", folder).returncode == 0
    return folder


def svg(kit, name):
    return ElementTree.parse(kit / f"{name}.svg").getroot()


def shapes(kit, name, layer="CUT"):
    def shape(element):
        if points := element.get("points"):
            return Polygon([tuple(map(float, point.split(","))) for point in points.split()])
        x, y, radius = (float(element.get(key)) for key in ("cx", "cy", "r"))
        return Point(x, y).buffer(radius)

    return [shape(element) for element in svg(kit, name).find(f"*[@id='{layer}']")]


def cutouts(kit, name):
    """Each part's outline with its holes, which are cut before it."""
    found, waiting = [], []
    for shape in shapes(kit, name):
        inside = [other for other in waiting if shape.contains(other)]
        waiting = [other for other in waiting if not shape.contains(other)]
        if inside:
            found.append((shape, inside))
        else:
            waiting.append(shape)
    return found + [(shape, []) for shape in waiting]


def thickness(kit, name):
    return float(svg(kit, name)[0].text.split(" mm thick")[0].split()[-1])


def width(shape):
    return shape.bounds[2] - shape.bounds[0]


def centred_on(shape, x, y):
    return translate(shape, x - shape.centroid.x, y - shape.centroid.y)


def walls_from_above(kit):
    length, half = width(shapes(kit, "light-grid")[0]), thickness(kit, "light-grid") / 2
    middle = EDGE + 8 * PITCH
    rows = unary_union(
        [
            box(middle - length / 2, y - half, middle + length / 2, y + half)
            for y in (EDGE + n * PITCH for n in range(17))
        ]
    )
    return rows | rotate(rows, 90)


@pytest.mark.parametrize("name", SHEETS)
def test_the_dxf_is_the_svg_and_both_are_in_millimetres(kit, name):
    root, drawing = svg(kit, name), ezdxf.readfile(kit / f"{name}.dxf")
    _, _, across, down = root.get("viewBox").split()
    assert (root.get("width"), root.get("height"), drawing.units) == (f"{across}mm", f"{down}mm", 4)
    assert not drawing.audit().has_errors
    for layer in ("CUT", "MARK"):
        entities = drawing.modelspace().query(f'*[layer=="{layer}"]')
        for entity, shape in zip(entities, shapes(kit, name, layer), strict=True):
            if entity.dxftype() == "CIRCLE":
                same = Point(entity.dxf.center.x, float(down) - entity.dxf.center.y).buffer(entity.dxf.radius)
            else:
                assert entity.closed
                same = Polygon([(x, float(down) - y) for x, y in entity.vertices()])
            assert same.equals_exact(shape, 0.002)


@pytest.mark.parametrize("name", SHEETS)
def test_parts_lie_apart_on_their_sheet_and_no_bridge_is_thinner_than_a_millimetre(kit, name):
    sheet = box(*map(float, svg(kit, name).get("viewBox").split()))
    parts = cutouts(kit, name)
    assert all(outline.is_valid and sheet.contains(outline.buffer(1)) for outline, _ in parts)
    assert all(one.distance(other) >= 1 for (one, _), (other, _) in combinations(parts, 2))
    for outline, holes in parts:
        assert all(outline.exterior.distance(hole) >= 1 for hole in holes)
        grown = [hole.buffer(0.5) for hole in holes]
        assert unary_union(grown).area == pytest.approx(sum(hole.area for hole in grown))


def test_the_layers_stack_on_eight_spacers_that_clear_the_walls(kit):
    (outline, screws), *_ = cutouts(kit, "top-floor")
    for name in LAYERS:
        [(own, holes)] = cutouts(kit, name)
        assert (own, holes[:8]) == (outline, screws)
    walls = walls_from_above(kit)
    assert outline.contains(walls)
    assert len(screws) == 8 and all(screw.centroid.distance(walls) > 3.2 for screw in screws)
    # A spacer's stud is 6 mm long: it must locate the top, and not stand out of it.
    sensors, floor, frame = (thickness(kit, name) for name in ("sensor-sheet-reed", "top-floor", "top-frame"))
    assert sensors + 2 < 6 <= sensors + floor + frame
    assert floor + sensors / 2 == SENSOR_DEPTH_MM


def test_the_walls_slot_together_on_the_lines_between_squares(kit):
    walls = shapes(kit, "light-grid")
    wall = translate(walls[0], EDGE + 8 * PITCH - walls[0].envelope.centroid.x, -walls[0].bounds[1])
    assert len(walls) == 34 and all(other.area == pytest.approx(wall.area, abs=0.1) for other in walls)
    assert wall.bounds[3] == GRID_HEIGHT_MM
    half = thickness(kit, "light-grid") / 2
    for x in (EDGE + n * PITCH for n in range(17)):
        crossing = wall & box(x - half, 0, x + half, GRID_HEIGHT_MM)
        # The wall that crosses here is upside down, and so fills just the other half.
        assert crossing.bounds[1::2] == (GRID_HEIGHT_MM / 2, GRID_HEIGHT_MM)
    assert not any(
        mark.buffer(-0.01).intersects(walls_from_above(kit)) for mark in shapes(kit, "base", "MARK")[:40]
    )


@pytest.mark.parametrize("kind", PARTS)
def test_each_sensor_lies_where_the_simulator_has_it_and_its_leads_miss_the_walls(kit, kind):
    [(_, holes)] = cutouts(kit, f"sensor-sheet-{kind}")
    walls, reed = walls_from_above(kit), PARTS[kind].reed
    if reed:
        body = LineString(reed.ends()).buffer(reed.diameter / 2, cap_style="flat")
        leads = [reed.point(-reed.length / 2 - 3), reed.point(reed.length / 2 + 6)]
    else:
        body, leads = box(-2, -1.58, 2, 1.58), [(-1.27, 4), (0, 4), (1.27, 4)]
    for hole, (x, y) in zip(holes[8:], CENTRES, strict=True):
        assert hole.contains(translate(body, x, y))
        for lead in (Point(x + across, y + down).buffer(0.3) for across, down in leads):
            assert hole.contains(lead) and not walls.intersects(lead)


@pytest.mark.parametrize("kind", PARTS)
def test_pieces_drop_into_a_recess_that_centres_them_and_hold_their_magnets(kit, kind):
    parts, name = PARTS[kind], f"pieces-{kind}"
    recesses = cutouts(kit, "top-frame")[0][1][8:]
    assert all(
        recess.centroid.distance(Point(at)) < 0.002 for recess, at in zip(recesses, CENTRES, strict=True)
    )
    with_magnets = [(outline, holes) for outline, holes in cutouts(kit, name) if holes]
    blocks = [piece for piece in with_magnets if len(piece[0].exterior.coords) == 5]
    feet = with_magnets[len(blocks) :]
    box_file = load_components({}).box
    assert (len(blocks), len(feet)) == (4 * len(box_file.blocks) + len(box_file.spares), 21)
    for pieces, magnet in ((blocks, parts.block_magnet), (feet, parts.pawn_magnet)):
        for outline, (hole, *_) in pieces:
            assert recesses[0].contains(centred_on(outline, *CENTRES[0]).buffer(0.4))
            assert (width(recesses[0]) - width(outline)) / 2 * 2**0.5 <= OFF_CENTRE_MM
            assert 0 < width(hole) - magnet.diameter < 0.2
            assert hole.centroid.distance(outline.centroid) < 0.002

    squares = [outline for outline, _ in cutouts(kit, name) if len(outline.exterior.coords) == 5]
    height = thickness(kit, name) * len(squares) / len(blocks)
    outline, (_, *pins) = blocks[0]
    brass = sum(pin.area for pin in pins)
    assert height == parts.block_mm
    assert height * ((outline.area - brass) * 1.19 + brass * 8.5) / 1000 == pytest.approx(
        parts.block_grams, rel=0.03
    )


@pytest.mark.parametrize(
    ("kind", "wanted", "unwanted"),
    [
        ("none", ["LED panel", "Optional"], ["Magnet", "Sheet", "Pico", "Reed"]),
        (
            "reed",
            ["6 × 1 mm, N35", "ampere-turns", "closes its reed", "1 kΩ"],
            ["Pico", "Brass pin", "Optional"],
        ),
        ("hall", ["2 × 1 mm, N35", "10 × 1 mm, N35", "Brass pin", "R7"], ["Reed", "Optional"]),
    ],
)
def test_each_kind_has_its_own_parts_list(kit, kind, wanted, unwanted):
    text = (kit / f"parts-{kind}.csv").read_text("utf-8-sig")
    rows = list(csv.DictReader(text.splitlines()))
    assert [int(row["Quantity"]) for row in rows] == [part.quantity for part in parts_list(kind)]
    assert [word for word in wanted + unwanted if word in text] == wanted
    cut_from = [row["Note"].split()[2] for row in rows if row["Part"] == "Sheet"]
    assert all((kit / name).exists() for name in cut_from)
