/* The reading half of open_file.h, on Windows. */
#include "files/open_file.h"

#include "base/array.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#define READ_MAX_BYTES (1 << 30)

typedef struct wide_path {
    wchar_t text[sizeof(file_path) + 8];
} wide_path;

/* As \\?\C:\... or \\?\UNC\..., the forms that may be longer than 260 characters. */
static bool widen(const char *path, wide_path *wide)
{
    wchar_t given[sizeof(file_path)], full[sizeof(file_path)];
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, COUNT_OF(given)))
        return false;
    const DWORD length = GetFullPathNameW(given, COUNT_OF(full), full, NULL);
    if (length >= COUNT_OF(full))
        SetLastError(ERROR_FILENAME_EXCED_RANGE);
    if (length == 0 || length >= COUNT_OF(full))
        return false;
    const bool is_drive = full[0] != L'\\', is_share = !is_drive && full[2] != L'?' && full[2] != L'.';
    wcscpy(wide->text, is_drive ? L"\\\\?\\" : is_share ? L"\\\\?\\UNC" : L"");
    wcscat(wide->text, full + is_share);
    return true;
}

static sward_status read_failure(const char *path, sward_error *error)
{
    const DWORD code = GetLastError();
    wchar_t wide[128] = L"";
    char cause[3 * COUNT_OF(wide)] = "";
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
                   NULL, code, 0, wide, COUNT_OF(wide), NULL);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, cause, sizeof cause, NULL, NULL);
    const bool missing = code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND;
    return failure(error, missing ? SWARD_NOT_FOUND : SWARD_IO, "cannot read %s: %s(error %lu)", path, cause,
                   code);
}

sward_status file_open(const char *path, file_use use, open_file *file, sward_error *error)
{
    if (use != FILE_TO_READ)
        return failure(error, SWARD_UNSUPPORTED, "cannot write %s: on Windows, sward only reads", path);
    snprintf(file->path.text, sizeof file->path.text, "%s", path);
    wide_path wide;
    if (!widen(path, &wide))
        return read_failure(path, error);

    /* Others may rename or delete the file while it is open, as they may on Linux. */
    file->handle =
        CreateFileW(wide.text, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                    OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, NULL);
    if (file->handle == INVALID_HANDLE_VALUE)
        return read_failure(path, error);
    LARGE_INTEGER size;
    if (GetFileType(file->handle) != FILE_TYPE_DISK || !GetFileSizeEx(file->handle, &size))
        return file_close(file, failure(error, SWARD_IO, "%s is not a file", path), error);
    file->size = (uint64_t)size.QuadPart;
    return SWARD_OK;
}

sward_status file_read_at(const open_file *file, uint64_t offset, void *bytes, size_t size,
                          sward_error *error)
{
    for (size_t done = 0; done < size;) {
        OVERLAPPED place = {.Offset = (DWORD)(offset + done), .OffsetHigh = (DWORD)((offset + done) >> 32)};
        const DWORD wanted = size - done < READ_MAX_BYTES ? (DWORD)(size - done) : READ_MAX_BYTES;
        DWORD more = 0;
        if (!ReadFile(file->handle, (char *)bytes + done, wanted, &more, &place) &&
            GetLastError() != ERROR_HANDLE_EOF)
            return read_failure(file->path.text, error);
        if (more == 0)
            return failure(error, SWARD_IO, "%s was cut short while it was being read", file->path.text);
        done += more;
    }
    return SWARD_OK;
}

sward_status file_close(open_file *file, sward_status status, sward_error *error)
{
    (void)error;
    CloseHandle(file->handle);
    file->handle = INVALID_HANDLE_VALUE;
    return status;
}

bool path_exists(const char *path)
{
    wide_path wide;
    return widen(path, &wide) && GetFileAttributesW(wide.text) != INVALID_FILE_ATTRIBUTES;
}

#endif
