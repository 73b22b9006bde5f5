/* A sector's mesh:  its files, or its former geometry --> a stock --> a geometry, with the former painting.
 */
#include "importer/kinds.h"

#include "importer/meshes/carry.h"
#include "importer/meshes/flatten.h"
#include "importer/meshes/former.h"

/* Across a mesh. Outside these, it is more likely that its units are not metres. */
#define USUAL_LEAST_M 0.15
#define USUAL_MOST_M 300

#define WORTH_SAYING 0.25 /* the share of the area that lightmap UVs must fail on */

typedef struct mesh_import {
    const import_request *request;
    double factors[3]; /* from the former scale to the new */
    buffer former, geometry;
    stock stock;
} mesh_import;

static double longest_side_m(span geometry)
{
    extent all = EXTENT_EMPTY;
    for (size_t i = 0; i < header_of(geometry)->facet_count; i++) {
        const facet *facet = &facets_of(geometry)[i];
        const facet_vertex *vertices = (const void *)(geometry.data + facet->offset);
        for (size_t at = 0; at < facet->vertex_count; at++)
            extent_add(&all, vertices[at].position);
    }
    return extent_side(&all, extent_longest_axis(&all));
}

static void remark_on_file(const import_request *request, span geometry, const atlas_outcome *outcome,
                           report *report)
{
    const double side_m = longest_side_m(geometry), scale = fabs(request->scale[0]);
    if (side_m < USUAL_LEAST_M)
        report_warning(report,
                       "it is only %.2g m across; if it is not in metres, pass a scale such as scale=%g",
                       side_m, scale * (side_m < USUAL_LEAST_M / 10 ? 1000 : 100));
    if (side_m > USUAL_MOST_M)
        report_warning(report, "it is %.0f m across; if it is in centimetres, pass scale=%g", side_m,
                       scale / 100);
    if (outcome->not_finite > 0)
        report_warning(report, "%zu of its triangles have a corner that is not a number, and were left out",
                       outcome->not_finite);
    if (outcome->degenerate > outcome->triangle_count / 10)
        report_warning(report, "%zu of its triangles have no area, and were left out", outcome->degenerate);
    if (outcome->lightmap_fault && 1 - outcome->lightmap_share > WORTH_SAYING)
        report_guess(report, "its lightmap UVs %s, so new ones were made for %.0f %% of it",
                     outcome->lightmap_fault, 100 * (1 - outcome->lightmap_share));
}

static void describe(const import_request *request, const atlas_outcome *outcome, report *report)
{
    const double wished_m = request->texel_m > 0 ? request->texel_m : ATLAS_DEFAULT_TEXEL_M;
    if (outcome->texel_m > wished_m)
        report_guess(
            report, "its %.0f square metres do not fit at texel-size=%g, so its paint has texels of %g m; %s",
            outcome->area_m2, wished_m, outcome->texel_m,
            request->exact ? "split it for finer ones" : "give it a texel-size of its own for finer ones");
    report_set(report, "triangles", json_integer((json_int_t)outcome->triangle_count));
    report_set(report, "area", json_real(outcome->area_m2));
    report_set(report, "texel-size", json_real(outcome->texel_m));
    report_set(report, "lightmap-share", json_real(outcome->lightmap_share));
}

static sward_status chart(mesh_import *import, report *report, sward_error *error)
{
    const import_request *request = import->request;
    const stock *stock = &import->stock;
    span images[GEOMETRY_MAX_IMAGES];
    for (size_t i = 0; i < stock->image_count; i++)
        images[i] = buffer_span(&stock->images[i]);
    const soup soup = {
        .vertices = (const void *)stock->vertices.data,
        .vertex_count = stock_vertex_count(stock),
        .indices = (const void *)stock->indices.data,
        .triangle_count = stock_triangle_count(stock),
        .has_uvs = stock->has_uvs,
        .has_lightmap = stock->has_lightmap,
        .images = images,
        .image_count = stock->image_count,
    };
    atlas_outcome outcome;
    TRY(geometry_build(&soup, (atlas_wish){request->texel_m, request->exact}, &import->geometry, &outcome,
                       error));
    if (request->file_count > 0)
        remark_on_file(request, buffer_span(&import->geometry), &outcome, report);
    describe(request, &outcome, report);
    return SWARD_OK;
}

static sward_status convert(mesh_import *import, pack_writer *pack, report *report, sward_error *error)
{
    const import_request *request = import->request;
    if (request->former.path) {
        TRY(former_read(&request->former, &import->former, error));
        for (int axis = 0; axis < 3; axis++)
            import->factors[axis] = request->scale[axis] / request->former.scale[axis];
    }
    const span former = buffer_span(&import->former);
    if (request->file_count > 0) {
        report->subject = request->files[0].name;
        TRY(flatten(request, &import->stock, report, error));
    } else {
        TRY(former_restock(former, import->factors, &import->stock, error));
    }
    TRY(chart(import, report, error));

    const span geometry = buffer_span(&import->geometry);
    TRY(pack_put_pages(pack, geometry, error));
    return request->former.path
               ? carry_painting(&request->former, former, geometry, import->factors, pack, error)
               : SWARD_OK;
}

sward_status import_mesh(const import_request *request, pack_writer *pack, report *report, sward_error *error)
{
    mesh_import import = {.request = request};
    const sward_status status = convert(&import, pack, report, error);
    stock_free(&import.stock);
    buffer_free(&import.former);
    buffer_free(&import.geometry);
    return status;
}
