"""The same four balls in every form that the readers take.

The tests read these files, and the fuzzer starts from them: `input_forms.py FOLDER` writes them.
"""

import base64
import gzip
import io
import itertools
import json
import struct
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

POSITIONS = np.array([[0.5, -1.25, 2], [3, 4.5, -0.75], [-2, 0.125, 1], [8, 6, 0.25]])
RADII = np.array([0.5, 1.25, 0.75, 2])
VELOCITIES = np.array([[1, 0, -2.5], [0, 0.25, 0], [-3, 4, 0], [0.5, 0.5, 1]])
COLORS = np.array([[255, 0, 51], [0, 102, 255], [153, 204, 0], [51, 51, 51]])
NORMALS = np.array([[0, 0, 1], [1, 0, 0], [0, 1, 0], [1, 0, 0]])
IDS = np.arange(4) + 7
ALL = np.column_stack([POSITIONS, RADII, VELOCITIES, COLORS])
NAMES = ["x", "y", "z", "radius", "vx", "vy", "vz", "red", "green", "blue"]


@dataclass
class Form:
    name: str
    content: bytes
    holds: str = "rvc"  # besides positions: radii, velocities, colours


def rows(values: Iterable[Sequence[float]], between: str = " ", end: str = "\n") -> str:
    return "".join(between.join(f"{value:g}" for value in row) + end for row in values)


def beside(*columns: np.ndarray) -> np.ndarray:
    return np.column_stack(columns)


def tables() -> Iterator[Form]:
    plain = ",".join(NAMES) + "\n" + rows(ALL, ",")
    header, *lines = plain.splitlines()
    german = plain.replace(",", ";").replace(".", ",")
    texts = {
        "plain.csv": plain,
        "UPPER.CSV": plain.upper(),
        "excel.csv": "\ufeff" + plain.replace("\n", "\r\n") + ",,,,,,,,,\r\n",
        "old_mac.csv": plain.replace("\n", "\r"),
        "unended.csv": plain.rstrip(),
        "german.csv": "sep=;\n" + german,
        "german.tsv": german.replace(";", "\t"),
        "tabs.tsv": plain.replace(",", "\t"),
        "aligned.txt": "  " + plain.replace(",", " \t ").replace("\n", " \n  "),
        "tab_runs.txt": header.replace(",", "\t") + "\n" + rows(ALL, "\t\t"),
        "padded.csv": plain.replace(",", " , "),
        "quoted.csv": "".join('"' + row.replace(",", '","') + '"\n' for row in plain.split()),
        "titled.csv": "Places x y z of run 5\ndt,0.1\n\n" + plain.replace("\n", "\n\n# a, b\n"),
        "remark.csv": plain.replace("\n", "\n# x and y are in metres\n", 1),
        "trailing.csv": plain.replace("\n", ",\n"),
        "savetxt.txt": "# " + header + "\n" + rows(ALL),
        "comsol.txt": "% Model: tank\n% " + header.replace(",", "  ") + "\n" + rows(ALL),
        "sums.csv": f"name,{header}\n" + "".join(f"sum,{row}\n" for row in [*lines, lines[0]]),
        "notes.csv": f"note,{header}\n" + "".join(f'"a, ""b""\nc",{row}\n' for row in lines),
        "reversed.csv": ",".join(NAMES[::-1]) + "\n" + rows(ALL[:, ::-1], ","),
    }
    yield from (Form(name, text.encode()) for name, text in texts.items())

    hexes = ["#{:02x}{:02X}{:02x}".format(*color) for color in COLORS]
    body = "".join(
        f"{c},{row}\n" for c, row in zip(hexes, rows(ALL[:, :4], ",").split(), strict=True)
    )
    yield Form("hex.csv", ("color,x,y,z,r\n" + body).encode(), "rc")
    yield Form("bare.csv", rows(POSITIONS, ",").encode(), "")
    yield Form("bare_titled.txt", ("Run 5 of the tank\n" + rows(POSITIONS)).encode(), "")
    yield Form("bare_prose.csv", ("A plot of x and y\n" + rows(POSITIONS, ",")).encode(), "")
    unit_colors = rows(beside(POSITIONS, COLORS / 254.99), ",")
    yield Form("unit_colors.csv", ("x,y,z,r,g,b\n" + unit_colors).encode(), "c")


def simulator_tables() -> Iterator[Form]:
    header = '"X","Vel:0","Vel:1","Vel:2","Points:Magnitude","Points:0","Points:1","Points:2"\n'
    text = header + rows(beside(IDS, VELOCITIES, IDS, POSITIONS), ",")
    yield Form("paraview.csv", text.encode(), "v")
    yield Form("openfoam.csv", text.replace("Vel", "U").encode(), "v")
    for name, cells in {"controls": b"\x03\x00\xff\r", "syntax": b'"",\n'}.items():
        body = b"".join(
            b"7,%c,%s\r\n" % (cell, row.encode())
            for cell, row in zip(cells, rows(POSITIONS, ",").split(), strict=True)
        )
        yield Form(f"raw_{name}.csv", b"Idp,Mk,Points:0,Points:1,Points:2\r\n" + body, "")
    text = (
        "TimeStep [s];Np;Nbound;Nfluid\n0.5;4;0;4\n\n"
        "Pos.x [m];Pos.y [m];Pos.z [m];Idp;Vel.x [m/s];Vel.y [m/s];Vel.z [m/s];\n"
    ) + rows(beside(POSITIONS, IDS, VELOCITIES), ";", ";\n")
    yield Form("dualsphysics.csv", text.encode(), "v")


def vtk(version: str, binary: bool, dataset: str, real: str) -> bytes:
    def array(header: str, values: np.ndarray, code: str) -> bytes:
        data = values.astype(">" + code).tobytes() if binary else rows([values.ravel()]).encode()
        return header.encode() + b"\n" + data + b"\n"

    code = {"float": "f4", "double": "f8"}[real]
    cells = "VERTICES" if dataset == "POLYDATA" else "CELLS"
    mode = "BINARY" if binary else "ASCII"
    out = f"# vtk DataFile Version {version}\n\n{mode}\nDATASET {dataset}\n".encode()
    out += array("FIELD FieldData 1\nradius 1 4 double", IDS, "f8")  # not of the points
    out += array(f"POINTS 4 {real}", POSITIONS, code)
    metadata = b"METADATA\nCOMPONENT_NAMES\na\n\nc\nINFORMATION 0\n\n" if version > "4" else b""
    out += metadata
    if version == "5.1":
        out += array(f"{cells} 5 4\nOFFSETS vtktypeint64", np.arange(5), "i8")
        out += array("CONNECTIVITY vtktypeint64", np.arange(4), "i8")
    else:
        out += array(f"{cells} 4 8", beside(np.ones(4), np.arange(4)), "i4")
    if cells == "CELLS":
        out += array("CELL_TYPES 4", np.ones(4), "i4")
    out += array("CELL_DATA 4\nSCALARS radius int\nLOOKUP_TABLE default", IDS, "i4")
    out += array("POINT_DATA 4\nNORMALS n float", NORMALS, "f4")
    out += array("COLOR_SCALARS paint 3", COLORS if binary else COLORS / 255, "u1")
    out += array(f"SCALARS Radius {real} 1\nLOOKUP_TABLE default", RADII, code)
    out += b"FIELD FieldData 3\ntag 1 4 string\n" + (b"\xc1a" * 4 if binary else b"a\n" * 4) + b"\n"
    out += array(f"velocity 3 4 {real}", VELOCITIES, code) + metadata
    return out + array("ball%20id 1 4 unsigned_int", IDS, "u4")


def vtks() -> Iterator[Form]:
    for version, dataset, real in [
        ("2.0", "POLYDATA", "float"),
        ("4.2", "UNSTRUCTURED_GRID", "double"),
        ("5.1", "POLYDATA", "double"),
        ("5.1", "UNSTRUCTURED_GRID", "float"),
    ]:
        for binary in (False, True):
            name = f"{version}_{dataset.lower()}_{'binary' if binary else 'ascii'}.vtk"
            yield Form(name, vtk(version, binary, dataset, real))


def lz4_literals(data: bytes) -> bytes:
    """An LZ4 block of up to 269 bytes, with no matches."""
    return bytes([len(data) << 4] if len(data) < 15 else [0xF0, len(data) - 15]) + data


@dataclass
class VtkXml:
    """One way to write a .vtu or a .vtp."""

    storage: str = "ascii"  # or inline, raw, base64
    packing: str = ""  # or ZLib, LZ4
    count: str = "<u4"  # the byte order, and the type of the counts
    dataset: str = "UnstructuredGrid"

    def encode(self, values: np.ndarray, code: str) -> bytes:
        if self.storage == "ascii":
            return rows(np.atleast_2d(values)).encode().strip()
        data = values.astype(self.count[0] + code).tobytes()
        parts = [np.array(len(data), self.count).tobytes() + data]
        if self.packing:
            pack = zlib.compress if self.packing == "ZLib" else lz4_literals
            blocks = [pack(data[i : i + 20]) for i in range(0, len(data), 20)]
            counts = [len(blocks), 20, len(data) % 20, *map(len, blocks)]
            parts = [np.array(counts, self.count).tobytes(), b"".join(blocks)]
        return b"".join(parts if self.storage == "raw" else map(base64.b64encode, parts))

    def write(self, *pieces: Sequence[int]) -> bytes:
        """Each piece has some of the balls. Their radii belong to cells, in reverse order."""
        appended = bytearray()

        def array(name: str, values: np.ndarray, code: str) -> bytes:
            kind = {"f": "Float", "i": "Int", "u": "UInt"}[code[0]] + str(8 * int(code[1]))
            width = values.shape[1] if values.ndim > 1 else 1
            tag = f'<DataArray type="{kind}" Name="{name}" NumberOfComponents="{width}" format='
            if self.storage in ("raw", "base64"):
                tag += f'"appended" offset="{len(appended)}"/>\n'
                appended.extend(self.encode(values, code))
                return tag.encode()
            tag += '"ascii">' if self.storage == "ascii" else '"binary">\n  '
            return tag.encode() + self.encode(values, code) + b"</DataArray>\n"

        cells = "Verts" if self.dataset == "PolyData" else "Cells"
        order = "Big" if self.count[0] == ">" else "Little"
        packing = f' compressor="vtk{self.packing}DataCompressor"' if self.packing else ""
        out = (
            f'<?xml version="1.0"?>\n<VTKFile type="{self.dataset}" byte_order="{order}Endian" '
            f'header_type="UInt{8 * int(self.count[2])}"{packing}>\n<{self.dataset}>\n'
        ).encode()
        for piece in map(list, pieces):
            sections = {
                'PointData Scalars="paint"': array("paint", COLORS[piece], "u1")
                + array("velocity", VELOCITIES[piece], "f4"),
                "CellData": array("radius", RADII[piece][::-1], "f4"),
                "Points": array("", POSITIONS[piece], "f8"),
                cells: array("connectivity", np.arange(len(piece))[::-1], "i8"),
            }
            out += f'<Piece NumberOfPoints="{len(piece)}" NumberOf{cells}="{len(piece)}">'.encode()
            for tag, body in sections.items():
                out += f"<{tag}>\n".encode() + body + f"</{tag.split()[0]}>\n".encode()
            out += b"</Piece>\n"
        out += f"</{self.dataset}>\n".encode()
        if appended:
            out += f'<AppendedData encoding="{self.storage}">\n _'.encode()
            out += appended + b"\n</AppendedData>\n"
        return out + b"</VTKFile>\n"


def vtk_xmls() -> Iterator[Form]:
    yield Form("ascii.vtu", VtkXml().write(range(4)))
    yield Form("pieces.vtp", VtkXml(dataset="PolyData").write([], [0], [1, 2, 3]))
    counts = itertools.cycle(["<u4", ">u8", "<u8", ">u4"])
    for storage, packing in itertools.product(["inline", "raw", "base64"], ["", "ZLib", "LZ4"]):
        content = VtkXml(storage, packing, next(counts)).write(range(4))
        yield Form(f"{storage}_{packing or 'plain'}.vtu", content)


def bgeos() -> Iterator[Form]:
    def string(text: str) -> bytes:
        return struct.pack(">H", len(text)) + text.encode()

    out = b"BgeoV" + struct.pack(">9i", 5, 4, 0, 0, 0, 5, 0, 0, 0)
    for name, size, kind in [("pscale", 1, 0), ("v", 3, 5), ("Cd", 3, 0), ("id", 1, 1)]:
        out += string(name) + struct.pack(">Hi", size, kind) + bytes(4 * size)
    out += (
        string("phase")
        + struct.pack(">Hii", 1, 4, 3)
        + b"".join(map(string, ["air", "oil", "ice"]))
    )
    for row, number, phase in zip(ALL, IDS, [2, 1, 1, -1], strict=True):
        out += struct.pack(">11f2i", *row[:3], 1, *row[3:7], *row[7:] / 255, number, phase)
    yield Form("partio.bgeo", out + b"\x00\xff")
    yield Form("splishsplash.bgeo", gzip.compress(out + b"\x00\xff", mtime=0))


def lammps(names: str, atoms: np.ndarray, box: str = "pp pp pp\n0 8\n0 8\n0 8") -> bytes:
    head = f"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{len(atoms)}\nITEM: BOX BOUNDS {box}\n"
    body = "".join(" ".join(map(str, row)) + " \n" for row in atoms.tolist())
    return f"{head}ITEM: ATOMS {names}\n{body}".encode()


def dumps() -> Iterator[Form]:
    yield Form("custom.dump", lammps("id x y z radius vx vy vz", beside(IDS, ALL[:, :7])) * 2, "rv")
    content = lammps("xu yu zu diameter", beside(POSITIONS, 2 * RADII))
    yield Form("dump.unwrapped", b"ITEM: UNITS\nsi\nITEM: TIME\n0.5\n" + content, "r")
    edges, origin = np.array([[8, 0, 0], [-2, 4, 0], [1, -1, 2]]), np.array([1, 2, 3])
    scaled = (POSITIONS - origin) @ np.linalg.inv(edges)
    boxes = {
        "tilted": "xy xz yz pp pp pp\n-1 10 -2\n1 6 1\n3 5 -1",
        "general": "abc origin pp pp pp\n" + rows(beside(edges, origin)),
    }
    for name, box in boxes.items():
        yield Form(f"{name}.dump", lammps("id type xs ys zs", beside(IDS, IDS, scaled), box), "")


def ply(mode: str, faces_first: bool, with_list: bool) -> bytes:
    def record(codes: str, values: Sequence[float]) -> bytes:
        if mode == "ascii":
            return rows([values]).encode()
        typed = [
            value if code in "fd" else int(value) for code, value in zip(codes, values, strict=True)
        ]
        return struct.pack((">" if "big" in mode else "<") + codes, *typed)

    types = ["double"] * 3 + ["float"] * 4 + ["uchar"] * 3
    header = "element vertex 4\nproperty short id\n" + "property list uchar int near\n" * with_list
    header += "".join(f"property {kind} {name}\n" for kind, name in zip(types, NAMES, strict=True))
    codes = "h" + "Bi" * with_list + "dddffffBBB"
    parts = [
        (header, b"".join(record(codes, [-1, *[1, 9] * with_list, *row]) for row in ALL)),
        ("element face 1\nproperty list uchar int vertex_indices\n", record("Biii", [3, 0, 1, 2])),
        ("element camera 1\nproperty float x\n", record("f", [5])),
    ][:: -1 if faces_first else 1]
    head = f"ply\nformat {mode} 1.0\ncomment four balls\n" + "".join(part[0] for part in parts)
    return f"{head}end_header\n".encode() + b"".join(part[1] for part in parts)


def plys() -> Iterator[Form]:
    for mode in ("ascii", "binary_little_endian", "binary_big_endian"):
        yield Form(f"{mode}.ply", ply(mode, False, False))
        yield Form(f"{mode}_lists.ply", ply(mode, True, True))
    yield Form("windows.ply", ply("ascii", False, False).replace(b"\n", b"\r\n"))


def npy(array: np.ndarray, version: tuple[int, int] = (1, 0)) -> bytes:
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, version)
    return stream.getvalue()


def npys() -> Iterator[Form]:
    yield Form("frames.npy", npy(np.array([POSITIONS, -POSITIONS])), "")
    for name, code in {"half": "<f2", "single": "<f4", "double": "<f8", "big": ">f8"}.items():
        yield Form(f"{name}.npy", npy(POSITIONS.astype(code)), "")
        yield Form(f"{name}_fortran.npy", npy(POSITIONS.astype(code, order="F"), (2, 0)), "")


def xyzs() -> Iterator[Form]:
    yield Form("raw.xyz", POSITIONS.astype("<f4").tobytes(), "")
    yield Form("cloud.xyz", rows(POSITIONS).encode(), "")
    yield Form("counted.xyz", ("4\n" + rows(POSITIONS)).encode(), "")
    yield Form("normals.xyz", rows(beside(POSITIONS, NORMALS)).encode(), "")
    colored = rows(beside(POSITIONS, COLORS))
    yield Form("colors.xyz", colored.encode(), "c")
    yield Form("cloudcompare.xyz", ("//X Y Z R G B\n" + colored).encode(), "c")
    atoms = "".join(f"C {row}\n" for row in rows(POSITIONS).splitlines())
    yield Form("atoms.xyz", f"4\n\n{atoms}4\nnext\n{atoms}".encode(), "")
    properties = "id:I:1:species:S:1:pos:R:3:radius:R:1:velo:R:3:color:R:3"
    atoms = "".join(f"1 O {row}\n" for row in rows(beside(ALL[:, :7], COLORS / 255)).splitlines())
    comment = f'Lattice="9 0 0 0 9 0 0 0 9" Properties={properties} pbc="F F F"'
    yield Form("extended.xyz", f"4\n{comment}\n{atoms}".encode())


def pdb_atom(
    position: Sequence[float],
    name: str = " CA ",
    element: str = "C",
    residue: str = "ALA",
    location: str = " ",
    record: str = "ATOM",
) -> str:
    place = "".join(f"{value:8.3f}" for value in position)
    label = f"{record:6}    1 {name:4}{location}{residue:>3} A   1    "
    return f"{label}{place}  1.00 20.00{element:>12}\n"


def pdbs() -> Iterator[Form]:
    atoms = "".join(pdb_atom(position) for position in POSITIONS)
    yield Form("plain.pdb", f"HEADER    TEST\n{atoms}TER\nEND\n".encode(), "")
    yield Form("models.pdb", f"MODEL 1\n{atoms}ENDMDL\nMODEL 2\n{atoms}ENDMDL\nEND\n".encode(), "")
    both = "".join(
        pdb_atom(p, element="", location="A") + pdb_atom(p + 1, location="B") for p in POSITIONS
    )
    yield Form("alternates.pdb", both.encode(), "")


def cif(atoms: Iterable[str]) -> bytes:
    tags = "type_symbol label_atom_id label_alt_id label_comp_id label_asym_id auth_asym_id "
    tags += "auth_seq_id Cartn_x Cartn_y Cartn_z pdbx_PDB_model_num"
    head = "data_test\n_struct.title\n;loop_\n_atom_site.id 'of prose\n;\n# a remark\nloop_\n"
    head += "".join(f"_atom_site.{tag}\n" for tag in tags.split())
    return (head + "\n".join(atoms) + "\n#\nloop_\n_other.id\n1\n").encode()


def gro(positions: np.ndarray, number: str = "9.4f") -> bytes:
    atoms = "".join(
        "    1ALA     CA    1" + "".join(f"{value / 10:{number}}" for value in row) + "\n"
        for row in positions
    )
    return f"\n{len(positions):5}\n{atoms}   1.0   1.0   1.0\n".encode()


def molecules() -> Iterator[Form]:
    places = rows(POSITIONS).splitlines()
    atoms = [f"""C "C1'" . 'A B' A B 1\n{place} {model}""" for model in "12" for place in places]
    yield Form("models.cif", cif(atoms), "")
    both = [
        f"? CA {at} ALA A A 1 {p} 1" for place in places for at, p in (("B", place), ("A", "0 0 0"))
    ]
    yield Form("alternates.cif", cif(both), "")
    yield Form("frames.gro", gro(POSITIONS) + gro(-POSITIONS) + b"\n", "")
    moving = gro(beside(POSITIONS, VELOCITIES), "10.5f")
    yield Form("moving.gro", b"title" + moving.replace(b"\n", b"\r\n"), "v")
    atoms = [f"ATOM 1 CA ALA 1 {place} -0.5 {r}\n" for place, r in zip(places, RADII, strict=True)]
    yield Form("spaced.pqr", "".join(atoms).encode(), "r")
    halves = ["".join(map(pdb_atom, half)).encode() for half in (POSITIONS[:1], POSITIONS[1:])]
    yield Form("members.pdb.gz", b"".join(gzip.compress(half, mtime=0) for half in halves), "")


def jsons() -> Iterator[Form]:
    balls = [
        {"position": p, "radius": r, "velocity": v, "color": "#{:02x}{:02x}{:02x}".format(*c)}
        for p, r, v, c in zip(POSITIONS.tolist(), RADII, VELOCITIES.tolist(), COLORS, strict=True)
    ]
    options = {"kernel": "table", "table": [3, 1, 0], "size": [80, 60], "no-antialias": True}
    yield Form("scene.json", json.dumps({"balls": balls, "version": 1, **options}).encode())
    yield Form("balls.json", json.dumps(balls, indent=1).encode())
    yield Form("rows.json", json.dumps(POSITIONS.tolist()).encode(), "")
    records = [dict(zip(NAMES, row, strict=True)) for row in ALL]
    yield Form("records.json", json.dumps(records).encode())
    records[0] = {"né": [{"a": None}], **records[0]}
    records[2] = {"note": 1e-7, **dict(sorted(records[2].items()))}
    yield Form("uneven.json", json.dumps(records).replace('"vx"', '"v\\u0078"', 2).encode())


FORMS = [
    form
    for group in (
        tables,
        simulator_tables,
        vtks,
        vtk_xmls,
        bgeos,
        dumps,
        plys,
        npys,
        xyzs,
        pdbs,
        molecules,
        jsons,
    )
    for form in group()
]

if __name__ == "__main__":
    for form in FORMS:
        Path(sys.argv[1], form.name).write_bytes(form.content)
