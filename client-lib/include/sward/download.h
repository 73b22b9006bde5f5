/* Downloading a bake from a URL, for a runtime to open. It is a library of its own, libsward-download, so
 * that a game which ships its bakes links no network library.
 *
 *     sward_download *download;
 *     sward_download_options from = sward_download_defaults();
 *     from.url = "https://grass.example.com/v1/levels/valley/bakes/release-1";
 *     if (sward_download_open(&from, &download, &error) != SWARD_OK)
 *         return complain(error.message);
 *
 *     sward_runtime_options options = sward_runtime_defaults();
 *     options.folder = sward_download_folder(download);
 *     ...
 *     sward_runtime_close(runtime);
 *     sward_download_close(download);
 */
#ifndef SWARD_DOWNLOAD_H
#define SWARD_DOWNLOAD_H

#include "sward/error.h"

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sward_download sward_download;

/* Told how many of the bake's bytes are in place. Returns whether to go on. */
typedef bool sward_progress_function(void *user, uint64_t done, uint64_t total);

typedef struct sward_download_options {
    uint32_t size; /* of this struct */

    /* Of a manifest: a daemon's .../bakes/latest, .../bakes/TAG or .../bakes/ID, or a bake.manifest that lies
     * beside the other files of its bake on any web server. */
    const char *url;

    const char *token;   /* may be NULL */
    const char *ca_file; /* the authorities to trust for https; NULL for the system's */

    /* Kept from one download to the next, so that only what it lacks is downloaded. NULL for a new folder
     * under TMPDIR or /var/tmp, which goes when the download is closed. */
    const char *folder;

    bool inputs_only;                     /* the level and the hashes of its chunks, but no blades */
    sward_progress_function *on_progress; /* may be NULL */
    void *user;
} sward_download_options;

SWARD_API sward_download_options sward_download_defaults(void);

/* Returns once the whole bake is in the folder and verified, so call it from a thread that may wait. After a
 * failure the folder has the bake that it had. SWARD_CONFLICT if the URL asks for the latest bake of a level
 * that has moved on, and SWARD_NOT_READY if `on_progress` stopped it. */
SWARD_API sward_status sward_download_open(const sward_download_options *options, sward_download **download,
                                           sward_error *error);

/* Both last until the download is closed. */
SWARD_API const char *sward_download_folder(const sward_download *download);
SWARD_API const char *sward_download_id(const sward_download *download);

/* Accepts NULL. */
SWARD_API void sward_download_close(sward_download *download);

#ifdef __cplusplus
}
#endif

#endif
