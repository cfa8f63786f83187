/* The chemical elements' van der Waals radii and customary colours. */
#include "core/numbers.h"
#include "io/read/molecule.h"

/* Two bytes an element, by atomic number from 1. */
static const char symbols[] = "H HeLiBeB C N O F NeNaMgAlSiP S ClArK CaScTiV CrMnFeCoNiCuZnGaGeAsSe"
                              "BrKrRbSrY ZrNbMoTcRuRhPdAgCdInSnSbTeI XeCsBaLaCePrNdPmSmEuGdTbDyHoEr"
                              "TmYbLuHfTaW ReOsIrPtAuHgTlPbBiPoAtRnFrRaAcThPaU NpPuAmCmBkCfEsFmMdNo"
                              "LrRfDbSgBhHsMtDsRgCnNhFlMcLvTsOg";

/* The colours follow the convention of molecular models: by element where it has one, else by
 * family. */
enum {
    HYDROGEN = 0xf4f4f4,
    CARBON = 0x8c8c8c,
    NITROGEN = 0x3554f0,
    OXYGEN = 0xf01818,
    NOBLE = 0x8fe0ea,
    ALKALI = 0xa05ae6,
    EARTH = 0x4cb83c,
    METALLOID = 0xe6b996,
    METAL = 0xa3a7ba,
    UNKNOWN = 0xf07fb8
};

typedef struct element {
    float radius; /* in ångströms */
    uint32_t color;
} element;

/* Radii are from Bondi (1964), and from Mantina and others (2009) for the main-group elements that
 * he lacks. Neither gives most transition metals; those get the usual 2. */
static const element elements[] = {
    [0] = {1.70F, UNKNOWN},    [1] = {1.20F, HYDROGEN},  [2] = {1.40F, NOBLE},
    [3] = {1.82F, ALKALI},     [4] = {1.53F, EARTH},     [5] = {1.92F, METALLOID},
    [6] = {1.70F, CARBON},     [7] = {1.55F, NITROGEN},  [8] = {1.52F, OXYGEN},
    [9] = {1.47F, 0x96e05a},   [10] = {1.54F, NOBLE},    [11] = {2.27F, ALKALI},
    [12] = {1.73F, EARTH},     [13] = {1.84F, METAL},    [14] = {2.10F, METALLOID},
    [15] = {1.80F, 0xfa8410},  [16] = {1.80F, 0xf8e830}, [17] = {1.75F, 0x2ce02c},
    [18] = {1.88F, NOBLE},     [19] = {2.75F, ALKALI},   [20] = {2.31F, EARTH},
    [26] = {2.00F, 0xd96a2e},  [28] = {1.63F, METAL},    [29] = {1.40F, 0xc47c3c},
    [30] = {1.39F, METAL},     [31] = {1.87F, METAL},    [32] = {2.11F, METALLOID},
    [33] = {1.85F, METALLOID}, [34] = {1.90F, 0xf5a623}, [35] = {1.85F, 0xa02c24},
    [36] = {2.02F, NOBLE},     [37] = {3.03F, ALKALI},   [38] = {2.49F, EARTH},
    [46] = {1.63F, METAL},     [47] = {1.72F, 0xc8c8cc}, [48] = {1.58F, METAL},
    [49] = {1.93F, METAL},     [50] = {2.17F, METAL},    [51] = {2.06F, METALLOID},
    [52] = {2.06F, METALLOID}, [53] = {1.98F, 0x8c1a99}, [54] = {2.16F, NOBLE},
    [55] = {3.43F, ALKALI},    [56] = {2.68F, EARTH},    [78] = {1.75F, METAL},
    [79] = {1.66F, 0xf5c934},  [80] = {1.55F, METAL},    [81] = {1.96F, METAL},
    [82] = {2.02F, METAL},     [83] = {2.07F, METAL},    [84] = {1.97F, METAL},
    [85] = {2.02F, METALLOID}, [86] = {2.20F, NOBLE},    [87] = {3.48F, ALKALI},
    [88] = {2.83F, EARTH},     [92] = {1.86F, METAL}};

int mb_element_number(mb_text symbol) {
    if (symbol.length < 1 || symbol.length > 2) return 0;
    const char first = mb_lower(symbol.start[0]);
    const char second = mb_lower((char)(symbol.length == 2 ? symbol.start[1] : ' '));
    if (first == 'd' && second == ' ') return 1; /* deuterium */
    for (int i = 0; symbols[i]; i += 2)
        if (symbols[i + 1] == second && mb_lower(symbols[i]) == first) return i / 2 + 1;
    return 0;
}

static element element_of(int number) {
    if (number == MB_VIRTUAL_SITE) return (element){0, UNKNOWN};
    const bool listed = (size_t)number < MB_LENGTH(elements) && elements[number].color;
    return listed ? elements[number] : (element){2, METAL};
}

mb_status mb_set_element(mb_reader *reader, const mb_column *column, size_t index, int number) {
    const element found = element_of(number);
    mb_points *points = &reader->points;
    if (!reader->columns.has[MB_ROLE_RADIUS]) points->radii[index] = found.radius;
    if (!mb_columns_have_color(&reader->columns))
        points->colors[index] = (mb_color){(uint8_t)(found.color >> 16),
                                           (uint8_t)(found.color >> 8), (uint8_t)found.color, 255};
    if (!column || !column->kept) return MB_OK;
    const mb_text symbol = {number > 0 ? symbols + 2 * (size_t)(number - 1) : "X ", 2};
    return mb_keep_name(reader, column, index, mb_trim(symbol));
}
