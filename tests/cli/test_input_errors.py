"""Bad input gets one line with the file, the place and the cause."""

import gzip
import struct

import numpy as np
import pytest
from input_forms import FORMS, VtkXml, npy, pdb_atom

CONTENT = {form.name: form.content for form in FORMS}
VTK = "# vtk DataFile Version 4.2\n\n{}\nDATASET POLYDATA\nPOINTS {} float\n"
PLY = "ply\nformat {} 1.0\nelement vertex {}\nproperty float x\nproperty float y\nend_header\n"
HUGE = 10**7
VTU, DUMP = CONTENT["ascii.vtu"], CONTENT["custom.dump"]
RAW, PACKED = CONTENT["raw_plain.vtu"], CONTENT["raw_ZLib.vtu"]
ENTITIES = b'<!DOCTYPE a [<!ENTITY b "bb"><!ENTITY c SYSTEM "other.txt">]><VTKFile type="&b;">&c;'
INDEX = '<VTKFile type="Collection"><Collection><DataSet file="{}"/></Collection></VTKFile>'

BAD = [
    ("nan.csv", "x,y\n1,2\n\nnan,2\n", "line 4: x: nan is not a finite"),
    ("overflow.csv", "x,y\r1,2\r1,1e999\r", "line 3: y: inf is not a finite"),
    ("negative.csv", "x,y,r\n1,2,-3\n", "line 2: r: -3 is a negative radius"),
    ("large.csv", "x,y,weight\n1,2,1e39\n", "line 2: weight: 1e39 is too large"),
    ("channel.csv", "x,y,r,g,b\n1,2,3,256,5\n", "line 2: g: 256 is outside"),
    ("hex.csv", "x,y,color\n1,2,123\n", "line 2: color: '123' is not a colour"),
    ("short.csv", "x,y,z\n1,2\n1,2,3\n", "line 2: the row has 2 values"),
    ("long.csv", "x,y\n1,5,2,5\n", "line 2: the row has 4 values"),
    ("hole.csv", "x,y,z\n1,,3\n", "line 2: y: the value is missing"),
    ("word.csv", "x,y\nabc,def\n1,2\n", "line 2: x: 'abc' is not a number"),
    ("first_row.csv", "1,abc\n1,2\n", "line 1: y: 'abc' is not a number"),
    ("four.csv", "1,2,3,4\n", "ambiguous; name them with --columns"),
    ("names.csv", "a,b,c\n1,2,3\n", "line 1: no columns x and y among a, b, c; name them"),
    ("no_y.csv", "x,z,r\n1,2,3\n", "no columns x and y among x, z, r"),
    ("gap.csv", "x1,x2,x4\n1,2,3\n", "none for axis 3"),
    ("twice.csv", "x,y,X\n1,2,3\n", "'x' and 'X' are ambiguous"),
    ("no_blue.csv", "x,y,red,green\n1,2,3,4\n", "no blue"),
    ("thousands.csv", 'x,y\n2,3\n"1,234",5\n', "line 3: a number of the form 1,234 is ambiguous"),
    ("mixed.csv", "x;y\n0,5;1.234\n", "line 2: a number of the form 1.234 is ambiguous"),
    ("wide.txt", "x\ty\n1\t2\n".encode("utf-16"), "UTF-16; save it as UTF-8"),
    ("empty.csv", "", "the file is empty"),
    ("dims.csv", ",".join(f"x{i + 1}" for i in range(17)), "limit of 16 dimensions"),
    ("columns.csv", "x,y" + ",a" * 5000, "limit of 4096 columns"),
    ("line.csv", "x,y,a\n1,2,3\n1,2," + "a" * 2**20, "line 3: the line is longer than the limit"),
    ("title.csv", "words\n" * 1001 + "x,y\n", "limit of 1000 lines of title"),
    ("claim.vtk", VTK.format("BINARY", HUGE), "cut off"),
    ("few.vtk", VTK.format("ASCII", 2) + "1 2 3\nPOINT_DATA 2\n", "line 7: expected a number"),
    ("many.vtk", VTK.format("ASCII", 1) + "1 2 3\n4 5 6\n", "line 7: expected a VTK keyword"),
    ("nan.vtk", VTK.format("ASCII", 2) + "1 2 3\n4 nan 6\n", "line 7: Points:1: nan"),
    ("cut.vtk", CONTENT["5.1_polydata_binary.vtk"][:-9], "cut off"),
    ("image.vtk", "# vtk DataFile Version 2.0\n\nASCII\nDATASET STRUCTURED_POINTS\n", "no points"),
    ("claim.ply", PLY.format("ascii", HUGE), "cut off"),
    ("short.ply", PLY.format("ascii", 2) + "1\n2 3\n", "line 7: the vertex has 1 values"),
    ("cut.ply", PLY.format("binary_big_endian", 2) + "12345678123", "offset 106: the file is cut"),
    ("faces.ply", CONTENT["binary_little_endian.ply"][:-8], "cut off"),
    ("more.ply", PLY.format("ascii", 1) + "1 2\n3 4\n", "line 8: more rows follow than the header"),
    ("other.ply", "solid\n", "no PLY file"),
    ("inf.npy", npy(np.array([[1, 2], [3, np.inf]])), "offset 152: y: inf is not a finite"),
    ("cut.npy", CONTENT["double.npy"][:-1], "cut off"),
    ("flat.npy", npy(np.zeros(6)), "shape is (6,)"),
    ("turned.npy", npy(np.zeros((3, 40))), "transpose"),
    ("complex.npy", npy(np.zeros((2, 2), "c8")), "'<c8'; save it as float32"),
    ("text.npy", npy(np.array([["1.25", "2"]])), "'<U4'; save it as float32"),
    ("many.npy", npy(np.zeros((2**24 + 1, 1), "u1")), "limit of 16777216 balls"),
    ("cut.xyz", struct.pack("<5f", 1, 2, 3, 4, 5), "offset 12: the file is not text"),
    ("claim.xyz", f"{HUGE}\n\nC 1 2 3\n", "cut off after 1 of"),
    ("count.xyz", "1\n\nC 1 2 3\nC 4 5 6\n", "line 4: expected the next frame's count"),
    ("short.xyz", "1\n\nC 1 2\n", "line 3: the atom has 3 values"),
    ("cut.pdb", pdb_atom([1, 2, 3]) + pdb_atom([1, 2, 3])[:50], "line 2: the atom's coordinates"),
    ("other.pdb", "<html>\n", "no PDB file"),
    ("version.json", '{"version": 2, "balls": 7}', "version is 2"),
    ("unversioned.json", '{"balls": []}', 'needs "version": 1'),
    ("key.json", '[{"position": [1, 2], "radus": 1}]', 'unknown key "radus"'),
    ("twice.json", '{"version": 1, "balls": [], "balls": []}', '"balls" comes twice'),
    ("placeless.json", '{"version": 1, "balls": [{"radius": 1}]}', 'needs a "position"'),
    ("mixed.json", "[[1, 2],\n[1, 2, 3]]", "line 2: a point must be an array of 2"),
    ("syntax.json", '[{"position":\n\n[1 2]}]', "line 3: bad JSON"),
    ("later.json", '[{"x": 1, "y": 2},\n{"x": 1, "y": 2, "r": 3}]', 'line 2: this point has "r"'),
    ("lacking.json", '[{"x": 1, "y": 2}, {"x": 1}]', "y: the value is missing"),
    ("again.json", '[{"x": 1, "y": 2}, {"x": 1, "x": 1}]', '"x" comes twice'),
    ("huge.json", "[[1, 2], [1, 1e999]]", "y: inf is not a finite"),
    *((f"{n}.json", f"[[1, 2], [1, {n}]]", "bad JSON") for n in ("01", "1.", "+1", "1d2", "NaN")),
    (
        "option.json",
        '{"version": 1,\n"fps": 9, "balls": [\n[1, 2]],\n"fov": 0}',
        "line 4: fov takes",
    ),
    ("unknown.json", '{"version": 1,\n"fps": 9,\n"look_at": 0}', 'line 3: unknown key "look_at"'),
    ("nested.json", '{"view": ' + "[" * 100_000, "nesting is deeper than the limit of 8"),
    ("cut.json", CONTENT["scene.json"][:-1], "cut off"),
    ("deep.json", "[" * 100_000, "nesting is deeper than the limit of 8"),
    ("many.json", "[" + "0," * 2**24 + "0]", "limit of 16777216 balls"),
    ("cut.vtu", VTU[:-200], "the file is cut off"),
    ("cut_raw.vtu", RAW[:-60], "cut off"),
    ("few.vtu", VTU.replace(b'Points="4"', b'Points="5"'), "'Points' has 12 of its 15 values"),
    ("many.vtu", VTU.replace(b'Points="4"', b'Points="3"'), "more than its 9 values"),
    ("count.vtu", PACKED.replace(b'Points="4"', b'Points="3"'), "96 bytes, but 3 points need 72"),
    ("claim.vtu", PACKED.replace(b'Points="4"', b'Points="16000000"'), "cannot hold 16000000"),
    ("offset.vtu", RAW.replace(b'offset="0"', b'offset="2"'), "is a count or an offset wrong"),
    ("far.vtu", RAW.replace(b'offset="0"', b'offset="%d"' % 2**70), "past the file's end"),
    ("damaged.vtu", PACKED.replace(b"x\x9c", b"x\x9d"), "has a damaged block"),
    ("digits.vtu", VtkXml("inline").write([0]).replace(b"AAAA", b"AA*A"), "is not base64"),
    ("lzma.vtu", PACKED.replace(b"ZLib", b"LZMA"), "save it with zlib, LZ4 or none"),
    ("entities.vtu", ENTITIES, "DOCTYPE"),
    ("deep.vtu", '<VTKFile type="PolyData">' + "<a>" * 1000, "deeper than the limit of 32"),
    ("tag.vtu", '<VTKFile type="' + "a" * 2**21, "longer than the limit"),
    ("image.vtu", '<VTKFile type="ImageData"/>', "save it as .vtu or .vtp"),
    ("self.pvd", INDEX.format("self.pvd"), "an index is listed where a dataset should be"),
    ("gone.pvd", INDEX.format("gone.vtu"), "it lists gone.vtu, but there is no such file"),
    ("cut.bgeo", CONTENT["partio.bgeo"][:-9], "cut off"),
    ("new.bgeo", "\x7fNSJb[", "Houdini's newer geometry"),
    ("fluid.bgeo.sc", "scf1", "Houdini's newer, packed geometry"),
    ("cut.dump", DUMP[: DUMP.rindex(b"10.0")], "cut off after 3 of 4 atoms"),
    ("few.dump", DUMP.replace(b"\n4\n", b"\n5\n"), "line 14: the frame has 4 of its 5 atoms"),
    ("many.dump", DUMP.replace(b"\n4\n", b"\n3\n"), "line 13: expected ITEM:"),
    ("bonds.dump", DUMP.replace(b"OF ATOMS", b"OF ENTRIES"), "not atoms"),
    ("cut.cif", CONTENT["models.cif"][:-26], "the last atom has"),
    ("protein.cif", "data_1ABC", "it has no _atom_site"),
    ("salt.cif", "data_a\nloop_\n_atom_site_fract_x\n0.5\n", "a crystal's cell, not mmCIF"),
    ("cut.gro", CONTENT["moving.gro"][:-30], "line 6: the atom's numbers do not fill"),
    ("many.gro", CONTENT["frames.gro"].replace(b"    4\n", b"3\n"), "is the number of atoms right"),
    ("cut.csv.gz", gzip.compress(CONTENT["plain.csv"])[:-5], "the gzipped file is cut off"),
    ("crc.csv.gz", gzip.compress(CONTENT["plain.csv"])[:-8] + bytes(8), "damaged"),
    ("bomb.csv.gz", gzip.compress(b"\n" * 2**20) * 1000, "unpacks to more than the limit"),
    ("notes.doc", "1,2\n", "the known ones are .csv"),
]


@pytest.mark.parametrize(("name", "content", "cause"), BAD, ids=[case[0] for case in BAD])
def test_bad_file(metaballs, name, content, cause):
    message = metaballs.fails(1, "dump", metaballs.write(name, content), "-o", "out.csv")
    assert f"{name}: " in message and cause in message


@pytest.mark.parametrize(
    ("status", "option", "value", "cause"),
    [
        (1, "--columns", "x,y", "--columns names 2 columns, but the file has 3"),
        (1, "--columns", "x=east", "asks for 'east', but the columns are x, y, mass"),
        (2, "--columns", "x=east,y", "neither a list"),
        (1, "--color-by", "heat", "no attribute 'heat' to colour by; the file has x, y, mass"),
        (1, "--color-by", "speed", "no velocity"),
    ],
)
def test_options_that_do_not_fit(metaballs, status, option, value, cause):
    name = metaballs.write("a.csv", "x,y,mass\n1,2,3\n")
    assert cause in metaballs.fails(status, "dump", name, option, value)


@pytest.mark.parametrize(("name", "cause"), [("gone.csv", "No such file"), (".", "a directory")])
def test_unreadable_file(metaballs, name, cause):
    assert cause in metaballs.fails(1, "dump", name)
