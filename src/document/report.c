/* Notes on what a document assumed. */
#include "core/numbers.h"
#include "document/framing.h"
#include "document/needs.h"
#include "document/options.h"
#include "document/source.h"

#include <inttypes.h>
#include <string.h>

static void report_cut(const mb_document *document) {
    const document_settings *settings = &document->own->settings;
    const mb_cut *cut = &document->cut;
    if (given(settings, OPTION_SLICE) || cut->range.dims < 3 || cut->shown == 3) return;
    const char *third = mb_cut_axis_name(cut, cut->axes[2]);
    if (cut->axes[2] == cut->flat_axis)
        mb_note(settings,
                "the data is flat along %s, so the picture is 2D; --dims 3 shows it in 3D", third);
    else
        mb_note(settings,
                "the picture is a 2D cut at %s = %g; --slice and --through choose another", third,
                cut->through[cut->axes[2]]);
}

static void report_strays(const mb_document *document) {
    const size_t strays = document->own->source.survey.most_strays;
    if (strays == 0 || mb_framing_is_fixed(document)) return;
    const bool several = document->frame_count > 1;
    mb_note(&document->own->settings,
            "the view leaves out %s%zu stray ball%s%s, far from the rest; %s another",
            several ? "up to " : "", strays, strays == 1 ? "" : "s", several ? " a frame" : "",
            document->cut.shown == 2 ? "--view sets" : "--camera and --look-at set");
}

/* A view and a size that come from one place are taken to be meant. */
static void report_stretch(const mb_document *document) {
    const document_settings *settings = &document->own->settings;
    if (document->cut.shown != 2 || !given(settings, OPTION_VIEW) ||
        settings->origins[OPTION_VIEW] == settings->origins[OPTION_SIZE] ||
        is_for(settings, MB_PURPOSE_VALUES))
        return;
    const mb_picture *picture = &document->picture;
    const mb_view *view = &picture->view;
    const double aspect = fabs((view->right - view->left) / (view->top - view->bottom));
    const double stretch = picture->width / (aspect * picture->height);
    if (fabs(log(stretch)) < 0.02) return;
    mb_note(settings, "%ux%u stretches the view %.3g times in %s; --size %.0fx%.0f has its shape",
            picture->width, picture->height, fmax(stretch, 1 / stretch),
            stretch > 1 ? "width" : "height", fmax(picture->width / fmax(stretch, 1), 1),
            fmax(picture->height * fmin(stretch, 1), 1));
}

static void report_left_out(const mb_document *document) {
    const document_settings *settings = &document->own->settings;
    const document_source *source = &document->own->source;
    const bool several = document->frame_count > 1;
    const char *most = several ? "up to " : "", *each = several ? " a frame" : "";
    if (source->most_water)
        mb_note(settings, "leaving out %s%zu atom%s of water%s; --select all keeps the water", most,
                source->most_water, source->most_water == 1 ? "" : "s", each);
    if (source->most_no_returns)
        mb_note(settings, "leaving out %s%zu row%s%s whose coordinates are all nan", most,
                source->most_no_returns, source->most_no_returns == 1 ? "" : "s", each);
}

static void report_groups(const mb_document *document) {
    const document_settings *settings = &document->own->settings;
    const added_balls *added = &document->own->source.added;
    for (size_t i = 0; i < settings->with.count; i++)
        if (added->default_radii[i] > 0)
            mb_note(settings, "using radius %g for %s, from its own spacing",
                    added->default_radii[i], settings->with.paths[i]);
    const group_table *table = &document->own->source.groups;
    char names[MB_MAX_GROUPS * (MB_NAME_SIZE + 2)] = "";
    for (size_t i = 0; i < document->group_count; i++)
        mb_append_text(names, sizeof names, "%s%s", i ? ", " : "", table->groups[i].name);
    if (given(settings, OPTION_GROUP_BY))
        mb_note(settings, "the groups are %s", *names ? names : "none: no ball has that attribute");
    for (size_t k = 0; k < settings->group_count && !given(settings, OPTION_SELECT); k++) {
        size_t i = 0;
        while (i < table->count && strcmp(table->groups[i].name, settings->groups[k].name) != 0)
            i++;
        if (i == table->count)
            mb_note(settings, "%s: line %" PRIu64 ": no ball is in the group \"%s\"%s%s",
                    mb_settings_file(settings, settings->groups_origin), settings->groups[k].line,
                    settings->groups[k].name, *names ? "; there are " : "", names);
    }
}

void mb_document_report(const mb_document *document) {
    if (!document) return;
    const document_settings *settings = &document->own->settings;
    const document_source *source = &document->own->source;
    report_left_out(document);
    if (document->field.surface == MB_SURFACE_LIQUID && !given(settings, OPTION_SURFACE) &&
        source->spacing.radius > 0)
        mb_note(settings,
                "using radius %g, from the balls' spacing, for a liquid; --surface liquid --radius "
                "R sets another, and --surface blobs shows the balls",
                source->spacing.radius);
    else if (source->spacing.radius > 0)
        mb_note(settings, "using radius %g, from the balls' spacing; --radius sets another",
                source->spacing.radius);
    report_groups(document);
    if (mb_needs_colors(document)) mb_coloring_report(&source->coloring);
    /* Pictures and meshes say so when they come out empty. */
    const bool explains = is_for(settings, MB_PURPOSE_MESH) ||
                          (draws_pictures(settings) && !is_for(settings, MB_PURPOSE_WINDOW));
    if (source->survey.fullest.score == 0 && !explains &&
        !(document->generated && is_for(settings, MB_PURPOSE_WINDOW)))
        mb_note(settings, "there are no balls, so there is nothing to show");
    if (!draws_pictures(settings)) return;
    if (document->legend && mb_needs_colors(document) && !is_for(settings, MB_PURPOSE_WINDOW) &&
        mb_legend_width(document->legend, &document->picture) == 0)
        mb_note(settings, "the picture is too small for the legend, which is left out");
    report_cut(document);
    report_strays(document);
    report_stretch(document);
}
