#include "base/sized.h"
#include "download/fetch.h"
#include "files/files.h"

#include <stdlib.h>

struct sward_download {
    file_path folder;
    bool temporary;
    hash_text id;
};

sward_download_options sward_download_defaults(void)
{
    return (sward_download_options){.size = sizeof(sward_download_options)};
}

static sward_status choose_folder(sward_download *download, const char *given, sward_error *error)
{
    const char *temporary = getenv("TMPDIR");
    if (given)
        snprintf(download->folder.text, sizeof download->folder.text, "%s", given);
    else
        download->folder = path_in(temporary && *temporary ? temporary : "/var/tmp", "sward-XXXXXX");
    download->temporary = !given && mkdtemp(download->folder.text);
    return given || download->temporary ? SWARD_OK : system_failure(error, "create", download->folder.text);
}

static sward_status run_download(sward_download *download, const sward_download_options *options,
                                 fetch *fetch, sward_error *error)
{
    TRY(transfer_open(&fetch->transfer, options->token, options->ca_file, error));
    TRY(fetch_manifest(fetch, options->url, error));
    download->id = hash_to_text(fetch->manifest.id);
    TRY(choose_folder(download, options->folder, error));
    return fetch_into_folder(fetch, download->folder.text, options->inputs_only, error);
}

sward_status sward_download_open(const sward_download_options *options, sward_download **download,
                                 sward_error *error)
{
    sward_download_options chosen = sward_download_defaults();
    copy_sized(&chosen, sizeof chosen, options, options->size);
    if (!chosen.url)
        return failure(error, SWARD_INVALID,
                       "give a download a url, in options from sward_download_defaults()");
    if (chosen.token && strpbrk(chosen.token, "\r\n"))
        return failure(error, SWARD_INVALID, "the token has a line break in it");
    sward_download *made = calloc(1, sizeof *made);
    if (!made)
        return out_of_memory(error);
    fetch fetch = {.on_progress = chosen.on_progress, .user = chosen.user};
    const sward_status status = run_download(made, &chosen, &fetch, error);
    fetch_free(&fetch);
    if (status == SWARD_OK)
        *download = made;
    else
        sward_download_close(made);
    return status;
}

const char *sward_download_folder(const sward_download *download)
{
    return download->folder.text;
}

const char *sward_download_id(const sward_download *download)
{
    return download->id.digits;
}

void sward_download_close(sward_download *download)
{
    if (download && download->temporary)
        folder_remove(download->folder.text, NULL);
    free(download);
}
