/* Balls that lie too far apart for one grid of floats are meshed island by island, each about an
 * origin of its own. */
#ifndef MB_ENGINE_MESH_ISLANDS_H
#define MB_ENGINE_MESH_ISLANDS_H

#include "engine/mesh_grid.h"
#include "geom/islands.h"
#include "geom/mesh_arrays.h"
#include "geom/pieces.h"
#include "passes/mesh/drops.h"

/* It starts zeroed from `roster` on. */
typedef struct mb_archipelago {
    mb_scene *scene;
    const mb_mesh_desc *desc;
    uint32_t slab_triangles;
    mb_error *error;
    mb_mesher like; /* for patches; its cell and group are those of all islands */
    mb_assembly whole;
    mb_keeping keeping; /* of the scene's own mesher */

    mb_roster roster; /* once it is needed */
    mb_list islands;
    mb_island main;  /* the fullest */
    mb_scene *stage; /* holds one island at a time */
    mb_piece_limits limits;
    mb_drops drops;
} mb_archipelago;

/* Fills the roster, unless that has been done. */
mb_status mb_archipelago_read(mb_archipelago *all);

/* Finds the islands, and a scene that holds the main one until the next call. */
mb_status mb_archipelago_chart(mb_archipelago *all, double cell, mb_scene **main_scene);

/* Adds all islands but the main one to the whole, without their drops. */
mb_status mb_archipelago_add_others(mb_archipelago *all);

/* All but the mesh. */
void mb_archipelago_free(mb_archipelago *all);

#endif
