/* Tells the formats apart. */
#include "core/numbers.h"
#include "io/read/reader.h"

enum { HEAD = 4096 };

typedef struct foreign_format {
    const char *extensions;
    const char *magic; /* or NULL */
    const char *name, *advice;
} foreign_format;

static const foreign_format foreign_formats[] = {
    {"vti vtr vts pvti pvtr pvts", NULL, "a VTK grid", "save it as .vtu with ParaView"},
    {"sc", "scf1", "Houdini's newer, packed geometry", "save it as .bhclassic or .ply"},
    {"geo hclassic", NULL, "Houdini's geometry as text", "save it as .bhclassic or .ply"},
    {"bcif mmtf", NULL, "a packed molecule", "download it as .cif"},
    {"xtc trr dcd", NULL, "a binary trajectory",
     "convert it to .pdb or .gro with MDTraj or gmx trjconv"},
    {"sdf mol mol2", NULL, "a molecule format", "convert it to .pdb or .xyz with Open Babel"},
    {"xlsx xls ods numbers", NULL, "a spreadsheet", "save it as .csv"},
    {"las laz e57 pcd", "LASF", "a scanner's format", "convert it to .ply with CloudCompare"},
    {"obj stl glb gltf off", NULL, "a mesh format", "convert it to .ply with MeshLab or Blender"},
    {"bi4", NULL, "DualSPHysics' own format", "convert it to .vtk or .csv with PartVTK"},
    {"h5 hdf5 h5part vtkhdf", "\x89HDF", "HDF5", "convert it to .npy with h5py and numpy.save"},
    {"npz", NULL, "a NumPy archive", "unzip it, or write one array with numpy.save"},
    {"bz2 xz zst zip tar tgz", "\x1f\x8b\x08", "compressed", "unpack it first"},
    {"png jpg jpeg gif svg mp4 webm", "\x89PNG", "a picture", "give a file of points"},
};

static const struct {
    const char *extensions;
    const char *magic; /* or NULL */
    const mb_format *format;
} formats[] = {
    {"vtk", "# vtk DataFile", &mb_format_vtk},
    {"vtu vtp pvtu pvtp vtm pvd", "<VTKFile", &mb_format_vtk_xml},
    {"ply", "ply\n", &mb_format_ply},
    {"ply", "ply\r", &mb_format_ply},
    {"npy", "\x93NUMPY", &mb_format_npy},
    {"bgeo bhclassic", "BgeoV", &mb_format_bgeo},
    {"lammpstrj dump liggghts", "ITEM: TIME", &mb_format_lammps},
    {"", "ITEM: UNITS", &mb_format_lammps},
    {"json", NULL, &mb_format_json},
    {"pdb ent", NULL, &mb_format_pdb},
    {"pqr", NULL, &mb_format_pqr},
    {"cif mmcif", NULL, &mb_format_cif},
    {"gro", NULL, &mb_format_gro},
    {"pts", NULL, &mb_format_scans},
    {"csv tsv txt", NULL, &mb_format_table},
};

/* Past an XML declaration and comments. */
static mb_text first_words(mb_text head) {
    head = mb_trim(head);
    while (mb_starts_with(head, "<?") || mb_starts_with(head, "<!")) {
        (void)mb_next_item(&head, '>');
        head = mb_trim(head);
    }
    return head;
}

static mb_status refuse_foreign(mb_source *source, mb_text extension, mb_text head) {
    for (size_t i = 0; i < MB_LENGTH(foreign_formats); i++) {
        const foreign_format *known = &foreign_formats[i];
        const bool named = mb_text_in(extension, known->extensions);
        if (named || (known->magic && mb_starts_with(head, known->magic)))
            return MB_BAD_FILE(source, "this%s%.*s file is %s, which metaballs does not read; %s",
                               named ? " ." : "", named ? (int)extension.length : 0,
                               extension.start, known->name, known->advice);
    }
    /* The NUL of the first letter tells a byte-order mark from a raw float. */
    if (head.length >= 6 &&
        ((mb_starts_with(head, "\xff\xfe") && !head.start[3] && !head.start[5]) ||
         (mb_starts_with(head, "\xfe\xff") && !head.start[2] && !head.start[4])))
        return MB_BAD_FILE(source, "the text is UTF-16; save it as UTF-8");
    return MB_OK;
}

/* Of the bytes of floats, about a tenth are controls and half are past ASCII. */
static bool looks_binary(mb_text head) {
    size_t controls = 0;
    size_t high = 0;
    for (size_t i = 0; i < head.length; i++) {
        controls += (uint8_t)head.start[i] < ' ' && !mb_is_space(head.start[i]);
        high += (uint8_t)head.start[i] >= 0x80;
    }
    return controls > head.length / 100 || (high > head.length / 10 && head.length % 12 == 0);
}

/* Whether more rows follow than the count, which shows that the first was a comment. */
static mb_status has_spare_row(mb_source *source, uint64_t count, bool *spare) {
    const uint64_t start = mb_source_offset(source);
    mb_text line;
    MB_TRY(mb_source_filled_line(source, &line));
    for (uint64_t i = 0; i <= count && line.start; i++)
        MB_TRY(mb_source_filled_line(source, &line));
    *spare = line.start && !mb_parse_count(line, &count);
    source->mark = MB_NOWHERE;
    return mb_source_seek(source, start);
}

/* Chemistry's XYZ has a count, a line of free text, and atoms. A cloud may start with a count too,
 * but then its second line is like its third. */
static mb_status holds_atoms(mb_source *source, mb_text head, bool *atoms) {
    head = mb_trim(head);
    uint64_t count, number;
    *atoms = mb_parse_count(mb_trim(mb_next_item(&head, source->newline)), &count);
    if (!*atoms) return MB_OK;
    mb_text comment = mb_next_item(&head, source->newline);
    mb_text atom = mb_next_item(&head, source->newline);
    bool numbered = false;
    for (int words = 0;; words++) {
        const mb_text a = mb_next_word(&comment);
        const mb_text b = mb_next_word(&atom);
        if (!words) numbered = mb_parse_count(b, &number);
        if (!a.length && !b.length) {
            *atoms = words < 3;
            return words > 3 && numbered ? has_spare_row(source, count, atoms) : MB_OK;
        }
        double value;
        if (!mb_parse_double(a.start, a.length, &value) ||
            !mb_parse_double(b.start, b.length, &value))
            return MB_OK;
    }
}

static mb_status choose_xyz(mb_source *source, mb_text head, const mb_format **format) {
    /* splashsurf writes an empty file for no particles. */
    *format = !head.length || looks_binary(head) ? &mb_format_triples : &mb_format_cloud;
    bool atoms;
    MB_TRY(holds_atoms(source, head, &atoms));
    if (atoms) *format = &mb_format_atoms;
    return MB_OK;
}

/* A PQR record ends in a radius with four decimals, which no field of PDB has. */
static const mb_format *choose_pdb(mb_text head, char newline) {
    mb_text line = head;
    while (head.length && !mb_starts_with(line, "ATOM") && !mb_starts_with(line, "HETATM"))
        line = mb_next_item(&head, newline);
    line = mb_trim(mb_next_item(&line, newline));
    uint64_t decimals;
    const bool pqr = line.length > 7 && mb_is_space(line.start[line.length - 7]) &&
                     line.start[line.length - 5] == '.' &&
                     mb_parse_count(mb_text_from(line, line.length - 4), &decimals);
    return pqr ? &mb_format_pqr : &mb_format_pdb;
}

static bool has_line(mb_text head, const char *start, char newline) {
    while (head.length)
        if (mb_starts_with(mb_next_item(&head, newline), start)) return true;
    return false;
}

static const mb_format *by_name(mb_text extension, mb_text head, char newline) {
    for (size_t i = 0; i < MB_LENGTH(formats); i++)
        if (mb_text_in(extension, formats[i].extensions)) return formats[i].format;
    /* The Protein Data Bank numbers its assemblies, as in .pdb1. */
    uint64_t number;
    if (mb_starts_with(extension, "pdb"))
        return mb_parse_count(mb_text_from(extension, 3), &number) ? &mb_format_assembly
                                                                   : &mb_format_pdb;
    head = mb_trim(head);
    if (mb_starts_with(head, "{") || mb_starts_with(head, "[")) return &mb_format_json;
    if (mb_starts_with(head, "data_") && has_line(head, "_", newline)) return &mb_format_cif;
    if (mb_text_in(mb_text_part(head, 0, 6), "HEADER REMARK CRYST1 HETATM") ||
        mb_starts_with(head, "ATOM  "))
        return choose_pdb(head, newline);
    if (!extension.length || mb_text_in(extension, "dat asc tab out")) return &mb_format_table;
    return NULL;
}

mb_status mb_choose_format(mb_source *source, const mb_format **format) {
    mb_text head;
    MB_TRY(mb_source_peek(source, HEAD, &head));
    head = mb_text_part(head, 0, HEAD);
    for (size_t i = 0; i < MB_LENGTH(formats); i++) {
        *format = formats[i].format;
        if (formats[i].magic && mb_starts_with(first_words(head), formats[i].magic)) return MB_OK;
    }
    const mb_text extension = mb_extension_of(source->name);
    MB_TRY(refuse_foreign(source, extension, head));
    if (mb_text_in(extension, "xyz extxyz")) return choose_xyz(source, head, format);
    *format = by_name(extension, head, source->newline);
    if (*format) return MB_OK;
    return MB_BAD_FILE(source,
                       "unknown format .%.*s; the known ones are .csv, .tsv, .txt, .json, .npy, "
                       ".vtk, .vtu, .vtp, .pvd, .bgeo, .lammpstrj, .ply, .xyz, .pts, .pdb, .pqr, "
                       ".cif and .gro",
                       MB_QUOTED(extension));
}
